//! Putting things in order. All of these share one sort, since each of the library's adds 6 KB to the executable.

use std::cmp::Ordering;

#[inline(never)]
fn sort_indices(indices: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    indices.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
}

/// The least key first, and equal keys by index. It allocates nothing.
pub fn rank(indices: &mut [usize], key: &dyn Fn(usize) -> i64) {
    sort_indices(indices, &|one, other| key(one).cmp(&key(other)));
}

/// As the slice's own `sort_by`: equal items keep their order. It allocates unless they are in order already.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (one, other) in swaps(items.len(), &|one, other| compare(&items[one], &items[other])).into_iter().enumerate() {
        items.swap(one, other);
    }
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

/// For each place in turn, the place to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources = Vec::from_iter(0..count);
    sort_indices(&mut sources, compare);
    for at in 0..count {
        // What lay in an earlier place has been swapped out of it by now.
        while sources[at] < at {
            sources[at] = sources[sources[at]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;

    #[test]
    fn it_sorts_as_the_librarys_stable_sort_does() {
        let mut random = Random::new(1);
        for count in 0..100 {
            let mut ours = Vec::from_iter((0..count).map(|at| (random.below(12), at)));
            let mut theirs = ours.clone();
            sort_by_key(&mut ours, |item| item.0);
            theirs.sort_by_key(|item| item.0);
            assert_eq!(ours, theirs);
        }
    }
}
