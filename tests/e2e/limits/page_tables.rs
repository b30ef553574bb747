//! The kernel's tables of a run's pages are that run's memory.

use crate::sandbox::hosts::{EVERY_LEVEL, Host, Quirk};
use crate::sandbox::{ok_problem, program};

/// Reading untouched memory makes no page resident, but each far-off address needs a table.
fn holding_tables(mebibytes: u32, processes: u32) -> String {
    program(&format!(
        "for (int i = 1; i < {processes} && fork(); i++);
        long page = getpagesize(), span = page * page / 8, tables = {mebibytes} * MIB / page;
        volatile char *far = mmap(0, tables * span, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        CHECK(far != MAP_FAILED);
        for (long i = 0; i < tables; i++) far[i * span];
        usleep({mebibytes} > 8 ? 10000000 : 100000);"
    ))
}

#[test]
fn page_tables_count_as_memory() {
    let scene = ok_problem("[limits]\ntime = '10s'\nmemory = '32MiB'", "");
    scene
        .write("few.c", holding_tables(8, 1))
        .write("many.c", holding_tables(64, 1))
        .write("spread.c", holding_tables(16, 4));
    for host in EVERY_LEVEL
        .into_iter()
        .chain([Host("full", Quirk::OtherUser)])
    {
        host.expect_all(&scene, "p few.c many.c spread.c", &["AC", "MLE", "MLE"]);
    }
}
