//! Cutting a stream of bytes into lines of bounded length.

/// A buffer that cuts a stream of bytes into lines.
#[derive(Default)]
pub struct LineSplitter {
    unfinished: Vec<u8>,
    skipping: bool,
}

impl LineSplitter {
    /// Gives `each` every line that `bytes` completes, or `None`, once, for a line longer than `limit`.
    pub fn feed(&mut self, bytes: &[u8], limit: usize, each: &mut dyn FnMut(Option<&[u8]>)) {
        self.feed_with_returns(bytes, limit, &mut |line| each(line.map(without_return)));
    }

    /// As [`LineSplitter::feed`], but a line that ends in `\r\n` keeps its `\r`.
    pub fn feed_with_returns(&mut self, mut bytes: &[u8], limit: usize, each: &mut dyn FnMut(Option<&[u8]>)) {
        while !bytes.is_empty() {
            let end = memchr::memchr(b'\n', bytes);
            let piece = &bytes[..end.unwrap_or(bytes.len())];
            bytes = &bytes[end.map_or(bytes.len(), |end| end + 1)..];
            if !self.skipping && self.unfinished.len() + piece.len() > limit {
                self.skipping = true;
                self.unfinished = Vec::new();
                each(None);
            }
            if self.skipping {
                self.skipping = end.is_none();
            } else if end.is_none() {
                self.unfinished.extend_from_slice(piece);
            } else if self.unfinished.is_empty() {
                each(Some(piece));
            } else {
                self.unfinished.extend_from_slice(piece);
                each(Some(&std::mem::take(&mut self.unfinished)));
            }
        }
    }
}

/// The line without the `\r` of a `\r\n`.
pub fn without_return(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r").unwrap_or(line)
}
