//! Many flags as the bits of one number, which the compiler does not find a quick way to by itself.

use super::LANES;

/// Bit `n` is the highest bit of byte `n`. There are at most 64, in whole [`LANES`].
#[inline(always)]
pub(crate) fn high_bits<const N: usize>(bytes: [u8; N]) -> u64 {
    const { assert!(N <= u64::BITS as usize && N.is_multiple_of(LANES)) };
    let parts = bytes.as_chunks().0.iter().rev();
    parts.fold(0, |bits, &part| bits << LANES | u64::from(of_lanes(part)))
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn of_lanes(bytes: [u8; LANES]) -> u16 {
    // SAFETY: every x86-64 processor has SSE2.
    unsafe { std::arch::x86_64::_mm_movemask_epi8(bytemuck::must_cast(bytes)) as u16 }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn of_lanes(bytes: [u8; LANES]) -> u16 {
    // The product gathers the high bits of eight bytes in its last.
    let of_eight = |eight: [u8; 8]| {
        (u64::from_le_bytes(eight) & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081)
            >> 56
    };
    u16::from_le_bytes(bytemuck::must_cast::<_, [[u8; 8]; 2]>(bytes).map(|own| of_eight(own) as u8))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_byte_gives_its_bit() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let bytes: [u8; 64] = std::array::from_fn(|_| random.u8(..));
            let expected: u64 = (0..64).map(|index| u64::from(bytes[index] >> 7) << index).sum();
            assert_eq!(super::high_bits(bytes), expected);
        }
    }
}
