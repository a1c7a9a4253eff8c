//! Putting the lines of a table in order. They share one sort, since each adds 6 KB to the executable.

/// The least key first, and equal keys by index. It allocates nothing.
pub fn rank(indices: &mut [usize], key: &dyn Fn(usize) -> i64) {
    indices.sort_unstable_by_key(|&index| (key(index), index));
}

/// The indices below `count`, as [`rank`] leaves them.
pub fn ranked(count: usize, key: &dyn Fn(usize) -> i64) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..count);
    rank(&mut indices, key);
    indices
}
