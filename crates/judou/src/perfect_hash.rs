//! Perfect hashing: a bucket's pilot sends its keys to slots that no other key has.
//!
//! A look-up is two loads and no branch. Model files hold pilots, so these functions cannot change.

use std::cmp::Reverse;

/// Where some hashes go.
pub(crate) struct Placement {
    pub(crate) pilots: Vec<u16>,
    pub(crate) slots: usize,
}

/// How tightly keys are packed. Tighter tables take longer to build.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    pub(crate) keys_per_bucket: usize,
    pub(crate) keys_per_spare_slot: usize,
}

impl Placement {
    /// `hashes` are sorted, and all differ.
    pub(crate) fn new(hashes: &[u64], packing: Packing) -> Self {
        let buckets = hashes.len() / packing.keys_per_bucket + 1;
        let mut groups: Vec<&[u64]> =
            hashes.chunk_by(|&a, &b| bucket(a, buckets) == bucket(b, buckets)).collect();
        groups.sort_by_key(|group| Reverse(group.len()));
        let mut slots = hashes.len() + hashes.len() / packing.keys_per_spare_slot + 1;
        loop {
            if let Some(pilots) = find_pilots(&groups, buckets, slots) {
                return Self { pilots, slots };
            }
            slots += slots / 8 + 1;
        }
    }

    #[inline(always)]
    pub(crate) fn slot(&self, hash: u64) -> usize {
        slot(hash, &self.pilots, self.slots)
    }
}

/// The only slot that can hold a hash.
#[inline(always)]
pub(crate) fn slot(hash: u64, pilots: &[u16], slots: usize) -> usize {
    piloted(hash, pilots[bucket(hash, pilots.len())], slots)
}

fn find_pilots(groups: &[&[u64]], buckets: usize, slots: usize) -> Option<Vec<u16>> {
    let (mut pilots, mut is_taken) = (vec![0; buckets], vec![false; slots]);
    for group in groups {
        let places = |pilot: u16| group.iter().map(move |&hash| piloted(hash, pilot, slots));
        let pilot = (0..=u16::MAX).find(|&pilot| {
            // One branch for all the places, since which of them is taken cannot be foreseen.
            !places(pilot).fold(false, |any, place| any | is_taken[place])
                && places(pilot)
                    .enumerate()
                    .all(|(index, place)| places(pilot).take(index).all(|other| other != place))
        })?;
        pilots[bucket(group[0], buckets)] = pilot;
        places(pilot).for_each(|place| is_taken[place] = true);
    }
    Some(pilots)
}

/// The bucket whose pilot a hash takes.
#[inline(always)]
pub(crate) fn bucket(hash: u64, buckets: usize) -> usize {
    scale(hash, buckets)
}

/// The slot that this pilot sends a hash to.
#[inline(always)]
pub(crate) fn piloted(hash: u64, pilot: u16, slots: usize) -> usize {
    scale((hash ^ u64::from(pilot)).wrapping_mul(0xD6E8_FEB8_6659_FD93), slots)
}

#[inline(always)]
fn scale(hash: u64, length: usize) -> usize {
    (((hash >> 32) * length as u64) >> 32) as usize
}
