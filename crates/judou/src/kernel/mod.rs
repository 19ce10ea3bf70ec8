//! The int8 matrix product, on the vector instructions that the processor has.
//!
//! This is the library's only module with `unsafe`. The product is exact in integers, so every kernel gives
//! the same sums. `tiles` holds the algorithm; each instruction set supplies one [`tiles::Dot`].

#![allow(unsafe_code)]

pub(crate) mod mask;
pub(crate) mod memory;
#[cfg(target_arch = "aarch64")]
mod neon;
pub(crate) mod padded;
mod portable;
mod tiles;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Level, Simd};

pub(crate) use self::tiles::LANES;
pub use self::tiles::{LIGHT, Matrix, Rows, Sums, burden};

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Instructions);

/// Each token proves that its instructions are there.
#[derive(Clone, Copy, Debug)]
enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    NeonDot(neon::Neon<true>),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon<false>),
    Portable,
}

impl Kernel {
    /// The kernels that run here, fastest first. The last one is `portable`.
    pub fn available() -> impl Iterator<Item = Self> {
        let candidates = [
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Instructions::Avx512),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Instructions::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Instructions::NeonDot),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Instructions::Neon),
            Some(Instructions::Portable),
        ];
        candidates.into_iter().flatten().map(Self)
    }

    /// The fastest kernel that runs here.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(Instructions::Portable))
    }

    /// Runs `work`, letting the compiler use these instructions in all that is inlined into it.
    #[inline(always)]
    #[doc(hidden)]
    pub fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(token) => token.vectorize(work),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(token) => token.vectorize(work),
            _ => work(),
        }
    }

    /// The same for loops in [blocks](crate::scratch) of bytes, which wider vectors only slow down.
    #[inline(always)]
    pub(crate) fn vectorize_blocks<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = match self.0 {
            Instructions::Avx512(token) => token.level().as_avx2(),
            Instructions::Avx2(token) => Some(token),
            Instructions::Portable => None,
        } {
            return token.vectorize(work);
        }
        work()
    }

    /// Writes `matrix` times each of `rows`, plus its biases, to consecutive rows of `sums`.
    #[doc(hidden)]
    pub fn multiply(self, matrix: &Matrix, rows: Rows<'_>, sums: &mut [Sums]) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(token) => token.vectorize(
                #[inline(always)]
                || tiles::multiply(x86::Vnni::new(token), matrix, rows, sums),
            ),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(token) if matrix.is_light => token.vectorize(
                #[inline(always)]
                || x86::multiply_light(token, matrix, rows, sums),
            ),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(token) => token.vectorize(
                #[inline(always)]
                || tiles::multiply(token, matrix, rows, sums),
            ),
            #[cfg(target_arch = "aarch64")]
            Instructions::NeonDot(token) => token.multiply(matrix, rows, sums),
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon(token) => tiles::multiply(token, matrix, rows, sums),
            Instructions::Portable => tiles::multiply(portable::Portable, matrix, rows, sums),
        }
    }

    /// The product of `weights` with each of `rows`, which hold nothing negative. It wraps around
    /// in 16 bits, as light weights never make it do. Call it inside [`vectorize`](Self::vectorize).
    #[inline(always)]
    pub(crate) fn dot_rows(
        self,
        rows: &[[i8; LANES]; LANES],
        weights: &[i8; LANES],
    ) -> [i16; LANES] {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: either token proves AVX2.
            Instructions::Avx512(_) | Instructions::Avx2(_) => unsafe {
                x86::dot_rows(rows, weights)
            },
            _ => portable::dot_rows(rows, weights),
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Instructions::NeonDot(_) => "neon-dot",
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon(_) => "neon",
            Instructions::Portable => "portable",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Half the values are extreme, where a 16-bit intermediate would saturate.
    fn values(random: &mut fastrand::Rng, count: usize, least: i8) -> Vec<i8> {
        (0..count)
            .map(|_| [least, i8::MAX, random.i8(least..), random.i8(least..)][random.usize(..4)])
            .collect()
    }

    #[test]
    fn every_kernel_gives_the_same_dots_of_rows() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let rows = std::array::from_fn(|_| std::array::from_fn(|_| random.i8(0..)));
            let weights = values(&mut random, LANES, -128).try_into().unwrap();
            let products = |row: [i8; LANES]| {
                row.into_iter().zip(weights).map(|(x, w): (i8, i8)| i32::from(x) * i32::from(w))
            };
            let expected = rows.map(|row| products(row).sum::<i32>() as i16);
            for kernel in Kernel::available() {
                assert_eq!(kernel.dot_rows(&rows, &weights), expected, "{kernel}");
            }
        }
    }

    #[test]
    fn every_kernel_equals_the_scalar_product() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..600 {
            let (inputs, outputs) = (4 * random.usize(1..20), random.usize(1..150));
            let (count, stride) = (random.usize(0..40), random.usize(1..100));
            let mut weights = values(&mut random, outputs * inputs, -127);
            // Eight weights of 16 are the most that is light, and eight of 17 would overflow.
            let most = [16, 17, i8::MAX][random.usize(..3)];
            weights.iter_mut().for_each(|weight| *weight = (*weight).clamp(-most, most));
            let biases: Vec<i32> = (0..outputs).map(|_| random.i32(-9999..9999)).collect();
            let data = values(&mut random, count * stride + inputs, -128);
            let matrix = Matrix::new(&weights, &biases);
            for kernel in Kernel::available() {
                let mut sums = vec![Sums::default(); count * matrix.blocks()];
                kernel.multiply(&matrix, Rows { values: &data, stride }, &mut sums);
                for (row, sums) in sums.chunks(matrix.blocks()).enumerate() {
                    for (output, weights) in weights.chunks(inputs).enumerate() {
                        let products = weights
                            .iter()
                            .zip(&data[row * stride..])
                            .map(|(&w, &x)| i32::from(w) * i32::from(x));
                        let expected = biases[output] + products.sum::<i32>();
                        assert_eq!(sums[output / LANES].0[output % LANES], expected, "{kernel}");
                    }
                }
            }
        }
    }
}
