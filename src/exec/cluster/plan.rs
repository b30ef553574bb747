//! A grader's books: which jobs wait, which are out in batches, and how large the next batch should be.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use super::protocol::Queue;
use crate::exec::Sink;
use crate::model::{Isolation, Job, Task};

pub const LARGEST_BATCH: usize = 256;
const FIRST_BATCH: usize = 16;
/// Batches out at once for each worker slot: one to run, and one ready for when that ends.
const BATCHES_PER_SLOT: usize = 2;

pub struct Plan<'a> {
    jobs: &'a [Job],
    pub lines: BTreeMap<Arc<Queue>, Line>,
    /// By batch number. A reply to a batch that isn't here is a duplicate.
    pub out: HashMap<u64, Shipment>,
    /// What the last reply showed to fit in a time slice, by task.
    sizes: HashMap<*const Task, usize>,
}

/// The jobs of one queue.
#[derive(Default)]
pub struct Line {
    waiting: VecDeque<Waiting>,
    batches_out: usize,
}

#[derive(Clone, Copy)]
pub struct Waiting {
    pub job: usize,
    /// A worker died with it.
    pub suspected: bool,
    /// How often its files did not arrive.
    pub misses: u8,
}

#[derive(Clone)]
pub struct Shipment {
    pub queue: Arc<Queue>,
    pub jobs: Vec<Waiting>,
}

impl<'a> Plan<'a> {
    pub fn new(jobs: &'a [Job], isolation: Isolation) -> Self {
        let mut lines = BTreeMap::<_, Line>::new();
        let mut next = 0..;
        for run in jobs.chunk_by(|a, b| Arc::ptr_eq(&a.task, &b.task)) {
            let line = lines
                .entry(Arc::new(Queue::of(&run[0].task, isolation)))
                .or_default();
            let waiting = |job| Waiting {
                job,
                suspected: false,
                misses: 0,
            };
            line.waiting
                .extend(next.by_ref().take(run.len()).map(waiting));
        }
        Self {
            jobs,
            lines,
            out: HashMap::new(),
            sizes: HashMap::new(),
        }
    }

    /// The queues that have jobs left.
    pub fn busy_queues(&self) -> Vec<Arc<Queue>> {
        let busy = self
            .lines
            .iter()
            .filter(|(_, line)| line.batches_out + line.waiting.len() > 0);
        busy.map(|(queue, _)| queue.clone()).collect()
    }

    /// The next batch for a queue with this many worker slots, unless enough are out.
    pub fn next(
        &mut self,
        queue: &Arc<Queue>,
        slots: usize,
        most_jobs: usize,
        sink: &dyn Sink,
    ) -> Option<Shipment> {
        let line = self
            .lines
            .get_mut(queue)
            .filter(|line| line.batches_out < BATCHES_PER_SLOT * slots)?;
        // Near the end, batches shrink so that all slots finish together.
        let share = line.waiting.len().div_ceil(slots);
        let first =
            std::iter::from_fn(|| line.waiting.pop_front()).find(|next| sink.wants(next.job))?;
        let task = &self.jobs[first.job].task;
        let size = self
            .sizes
            .get(&Arc::as_ptr(task))
            .copied()
            .unwrap_or(FIRST_BATCH)
            .min(share)
            .min(most_jobs);
        let mut jobs = vec![first];
        while jobs.len() < size
            && let Some(&next) = line.waiting.front()
            && !first.suspected
            && !next.suspected
            && Arc::ptr_eq(task, &self.jobs[next.job].task)
        {
            line.waiting.pop_front();
            jobs.extend(sink.wants(next.job).then_some(next));
        }
        line.batches_out += 1;
        Some(Shipment {
            queue: queue.clone(),
            jobs,
        })
    }

    /// Closes a batch whose first `finished` jobs are over; `again` go back to the head of the line.
    pub fn close(&mut self, shipment: &Shipment, finished: usize, again: Vec<Waiting>) {
        let size = if finished == shipment.jobs.len() && finished > 1 {
            2 * finished
        } else {
            finished + 1
        };
        let task = Arc::as_ptr(&self.jobs[shipment.jobs[0].job].task);
        self.sizes.insert(task, size.min(LARGEST_BATCH));
        if let Some(line) = self.lines.get_mut(&shipment.queue) {
            line.batches_out -= 1;
            again
                .into_iter()
                .rev()
                .for_each(|job| line.waiting.push_front(job));
        }
    }

    /// Returns the jobs of a batch that is not on the server to their line.
    pub fn take_back(&mut self, number: u64) {
        if let Some(shipment) = self.out.remove(&number) {
            self.close(&shipment, 0, shipment.jobs.clone());
        }
    }

    /// Gives up on a queue, and returns all its unfinished jobs.
    pub fn abandon(&mut self, queue: &Queue) -> Vec<usize> {
        let waiting = self
            .lines
            .remove(queue)
            .into_iter()
            .flat_map(|line| line.waiting);
        let out = self.out.extract_if(|_, shipment| *shipment.queue == *queue);
        waiting
            .chain(out.flat_map(|(_, shipment)| shipment.jobs))
            .map(|waiting| waiting.job)
            .collect()
    }
}
