//! Files between the local store and the server's, by hash.

use std::collections::HashSet;
use std::io::{Read, Seek, Write};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncReadExt;
use tokio::sync::Mutex;

use super::link::{Link, Trouble};
use super::protocol::{Enclosed, encode};
use crate::model::Digest;
use crate::store::{Area, Content, Store};

const LARGEST_ENCLOSED: u64 = 2048;
const LARGEST_MESSAGE: u64 = 256 << 20;
/// Room in a message for its headers.
const HEADER_ROOM: usize = 1024;
const STALL: Duration = Duration::from_secs(10);

/// Starts a payload that only names the real one, which was too large for a message.
const STORED: &[u8] = b"@";

pub struct Transfer {
    link: Link,
    store: Arc<Store>,
    /// Known to be on the server.
    sent: Mutex<HashSet<Digest>>,
    /// Held while fetching, so that two slots don't fetch one file.
    fetching: Mutex<()>,
}

impl Transfer {
    pub fn new(link: Link, store: Arc<Store>) -> Self {
        Self {
            link,
            store,
            sent: Mutex::default(),
            fetching: Mutex::default(),
        }
    }

    pub async fn forget_sent(&self) {
        self.sent.lock().await.clear();
    }

    /// Makes the files available to the other side. `again` replaces the server's copies.
    pub async fn send(
        &self,
        files: impl IntoIterator<Item = Digest>,
        again: bool,
    ) -> Result<Enclosed, Trouble> {
        let mut enclosed = Enclosed::new();
        let mut sent = self.sent.lock().await;
        for digest in files {
            if enclosed.contains_key(&digest) || !again && sent.contains(&digest) {
                continue;
            }
            let mut content = self.store.get(digest).map_err(Trouble::from)?;
            if let Some(text) = small_text(&mut content) {
                enclosed.insert(digest, text);
            } else {
                self.upload(digest, content, again).await?;
                sent.insert(digest);
            }
        }
        Ok(enclosed)
    }

    async fn upload(
        &self,
        digest: Digest,
        mut content: Content,
        again: bool,
    ) -> Result<(), Trouble> {
        let (bucket, name) = (self.link.files().await?, digest.to_string());
        if !again && bucket.info(&name).await.is_ok_and(|object| !object.deleted) {
            return Ok(());
        }
        content.rewind().map_err(Trouble::from)?;
        let put = match content {
            Content::Memory(mut bytes) => bucket.put(name.as_str(), &mut bytes).await,
            Content::Disk(file) => {
                bucket
                    .put(name.as_str(), &mut tokio::fs::File::from_std(file))
                    .await
            }
        };
        put.map(drop)
            .map_err(|error| Trouble(format!("the server did not take a file: {error}")))
    }

    /// Gets the files into the local store. Each is filed under the hash that it really has.
    pub async fn receive(
        &self,
        files: impl IntoIterator<Item = Digest>,
        enclosed: &Enclosed,
    ) -> Result<(), Trouble> {
        for text in enclosed.values() {
            self.store
                .add_bytes(text.as_bytes())
                .map_err(Trouble::from)?;
        }
        for digest in files
            .into_iter()
            .filter(|digest| !self.store.contains(*digest))
        {
            let _fetching = self.fetching.lock().await;
            if !self.store.contains(digest) {
                let fetched = self.download(digest).await;
                fetched.map_err(|trouble| {
                    Trouble(format!("can't fetch the file {digest}: {trouble}"))
                })?;
            }
        }
        Ok(())
    }

    async fn download(&self, digest: Digest) -> Result<(), Trouble> {
        let object = self.link.files().await?.get(digest.to_string()).await;
        let mut object = object.map_err(Trouble::from)?;
        let mut file =
            tempfile::tempfile_in(self.store.area(Area::Scratch)).map_err(Trouble::from)?;
        let (mut left, mut chunk) = (object.info.size, vec![0; 128 << 10]);
        // By its size: reading an empty object, or one whose chunks have expired, would wait for ever.
        while left > 0 {
            let read = tokio::time::timeout(STALL, object.read(&mut chunk)).await;
            let count = read.map_err(Trouble::from)?.map_err(Trouble::from)?;
            file.write_all(&chunk[..count]).map_err(Trouble::from)?;
            left = if count == 0 {
                0
            } else {
                left.saturating_sub(count)
            };
        }
        file.rewind().map_err(Trouble::from)?;
        match self.store.add_reader(file).map_err(Trouble::from)? {
            real if real == digest => Ok(()),
            _ => Err(Trouble::from("its content doesn't match its hash")),
        }
    }

    /// A payload that fits in one message.
    pub async fn pack(&self, message: &impl Serialize) -> Result<Vec<u8>, Trouble> {
        let payload = encode(message);
        if payload.len() + HEADER_ROOM <= self.link.client.max_payload() {
            return Ok(payload);
        }
        let digest = Digest::of(&payload);
        self.upload(digest, Content::from_bytes(payload), false)
            .await?;
        Ok([STORED, digest.to_string().as_bytes()].concat())
    }

    /// The outer error may pass; the inner one means that this is no such message.
    pub async fn unpack<T: DeserializeOwned>(
        &self,
        payload: &[u8],
    ) -> Result<serde_json::Result<T>, Trouble> {
        let named = payload
            .strip_prefix(STORED)
            .and_then(|hex| str::from_utf8(hex).ok()?.parse().ok());
        let Some(digest) = named else {
            return Ok(serde_json::from_slice(payload));
        };
        self.receive([digest], &Enclosed::new()).await?;
        let content = self.store.get(digest).map_err(Trouble::from)?;
        Ok(serde_json::from_reader(std::io::BufReader::new(
            content.take(LARGEST_MESSAGE),
        )))
    }
}

fn small_text(content: &mut Content) -> Option<String> {
    let mut text = String::new();
    let size = content
        .take(LARGEST_ENCLOSED + 1)
        .read_to_string(&mut text)
        .ok()?;
    (size as u64 <= LARGEST_ENCLOSED).then_some(text)
}
