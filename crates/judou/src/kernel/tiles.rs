//! The product, written once: tiles of sums stay in registers while inputs and weights stream by.

use bytemuck::{Pod, Zeroable};

/// Outputs in one block.
pub(crate) const LANES: usize = 16;
/// Inputs that one step consumes.
pub(super) const DEPTH: usize = 4;

/// Steps that a kernel may add up in 16 bits, if the weights are light enough.
pub(super) const BURST: usize = 4;
/// The greatest [`burden`] of light weights: 255 times this fits in 16 bits.
pub const LIGHT: f32 = 128.0;

/// The largest sum of the positive weights, or of the negative ones, that meet in a burst's 16 bits.
/// Those are the first two of each step, or the last two.
pub fn burden(row: impl Iterator<Item = f32>) -> f32 {
    let (mut sums, mut largest) = ([[0.0; 2]; 2], 0.0_f32);
    for (index, weight) in row.enumerate() {
        if index.is_multiple_of(BURST * DEPTH) {
            sums = [[0.0; 2]; 2];
        }
        let sum = &mut sums[index / 2 % 2][usize::from(weight < 0.0)];
        *sum += weight.abs();
        largest = largest.max(*sum);
    }
    largest
}

/// The sums of one block of outputs.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Sums(pub(crate) [i32; LANES]);

/// The weights of one step: for each output of a block, those of four inputs. None is -128.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Step(pub(super) [[i8; DEPTH]; LANES]);

/// Weights and biases, laid out for the kernels.
pub struct Matrix {
    /// All the steps of the first block, then those of the next.
    steps: Vec<Step>,
    biases: Vec<Sums>,
    /// The biases for a kernel that adds 128 to each input, less what that adds to the sums.
    shifted_biases: Vec<Sums>,
    /// Whether its steps come in whole bursts, none of which can overflow.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(super) is_light: bool,
}

impl Matrix {
    /// Takes one row of weights for each bias. A row's length is a multiple of four, not zero.
    pub fn new(weights: &[i8], biases: &[i32]) -> Self {
        let inputs = weights.len() / biases.len();
        let (blocks, depth) = (biases.len().div_ceil(LANES), inputs / DEPTH);
        let mut matrix = Self {
            steps: vec![Step::default(); blocks * depth],
            biases: vec![Sums::default(); blocks],
            shifted_biases: vec![Sums::default(); blocks],
            is_light: depth.is_multiple_of(BURST)
                && weights
                    .chunks_exact(inputs)
                    .all(|row| burden(row.iter().map(|&weight| weight.into())) <= LIGHT),
        };
        for (output, (row, &bias)) in weights.chunks_exact(inputs).zip(biases).enumerate() {
            let (block, lane) = (output / LANES, output % LANES);
            for (step, four) in
                matrix.steps[block * depth..].iter_mut().zip(row.as_chunks::<DEPTH>().0)
            {
                step.0[lane] = four.map(|weight| weight.max(-127));
            }
            let total = row
                .iter()
                .fold(0_i32, |total, &weight| total.wrapping_add(weight.max(-127).into()));
            matrix.biases[block].0[lane] = bias;
            matrix.shifted_biases[block].0[lane] = bias.wrapping_sub(total.wrapping_mul(128));
        }
        matrix
    }

    #[inline(always)]
    pub(super) fn inputs(&self) -> usize {
        self.steps.len() / self.blocks() * DEPTH
    }

    /// The number of [`Sums`] in one row of the result.
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.biases.len()
    }
}

/// Rows of inputs that start `stride` apart. They may overlap, as sliding windows do.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    /// All the inputs.
    pub values: &'a [i8],
    /// From the start of one row to that of the next.
    pub stride: usize,
}

/// One step of the product on one instruction set. Sums wrap around.
pub(super) trait Dot: Copy {
    /// How many blocks of sums fit in the registers beside the operands.
    const TILE: usize;
    /// Whether 128 is added to each input.
    const SHIFTS_INPUTS: bool = false;
    /// The steps between two calls of [`Dot::carry`]. It divides the depth.
    const STEPS: usize = 1;
    type Sums: Copy;
    type Inputs: Copy;

    fn load(self, sums: &Sums) -> Self::Sums;
    fn spread(self, inputs: [i8; DEPTH]) -> Self::Inputs;
    fn add(self, sums: Self::Sums, inputs: Self::Inputs, weights: &Step) -> Self::Sums;
    fn store(self, sums: Self::Sums) -> Sums;

    /// Widens what the last steps added up in narrow numbers.
    #[inline(always)]
    fn carry(self, sums: Self::Sums) -> Self::Sums {
        sums
    }
}

#[inline(always)]
pub(super) fn multiply<D: Dot>(dot: D, matrix: &Matrix, rows: Rows<'_>, sums: &mut [Sums]) {
    let blocks = matrix.blocks();
    let mut product = Product {
        dot,
        matrix,
        rows,
        depth: matrix.inputs() / DEPTH,
        count: sums.len() / blocks,
        sums,
    };
    // Wide tiles load the least for each step; tall ones keep a narrow matrix's pipeline full.
    if D::TILE >= 16 {
        let block = product.cover::<6, 2, 4>(0);
        let block = product.cover::<8, 4, 2>(block);
        product.cover::<12, 4, 1>(block);
    } else if D::TILE >= 4 {
        product.cover::<4, 2, 1>(0);
    } else if D::TILE >= 2 {
        let block = product.cover::<1, 1, 2>(0);
        product.cover::<1, 1, 1>(block);
    } else {
        product.cover::<1, 1, 1>(0);
    }
}

struct Product<'a, D> {
    dot: D,
    matrix: &'a Matrix,
    rows: Rows<'a>,
    depth: usize,
    count: usize,
    sums: &'a mut [Sums],
}

impl<D: Dot> Product<'_, D> {
    /// Computes columns of tiles from `block` on while they fit, and returns the first block left.
    #[inline(always)]
    fn cover<const TALL: usize, const SHORT: usize, const WIDTH: usize>(
        &mut self,
        mut block: usize,
    ) -> usize {
        while block + WIDTH <= self.matrix.blocks() {
            let row = self.tiles::<TALL, WIDTH>(0, block);
            let row = self.tiles::<SHORT, WIDTH>(row, block);
            self.tiles::<1, WIDTH>(row, block);
            block += WIDTH;
        }
        block
    }

    /// Computes tiles downwards from `row` while they fit, and returns the first row left.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant loops are what the compiler unrolls")]
    fn tiles<const HEIGHT: usize, const WIDTH: usize>(
        &mut self,
        mut row: usize,
        block: usize,
    ) -> usize {
        let (dot, depth, stride) = (self.dot, self.depth, self.rows.stride);
        let biases =
            if D::SHIFTS_INPUTS { &self.matrix.shifted_biases } else { &self.matrix.biases };
        let (blocks, biases) = (biases.len(), &biases[block..][..WIDTH]);
        let steps = &self.matrix.steps[block * depth..][..WIDTH * depth];
        while row + HEIGHT <= self.count {
            let values = &self.rows.values[row * stride..][..(HEIGHT - 1) * stride + depth * DEPTH];
            let mut first = [dot.load(&biases[0]); WIDTH];
            for across in 1..WIDTH {
                first[across] = dot.load(&biases[across]);
            }
            let mut tile = [first; HEIGHT];
            // Given indices, the compiler works out each address afresh, which slows AVX2 down.
            let (mut inputs, mut weights) = (values.as_ptr().cast::<[i8; DEPTH]>(), steps.as_ptr());
            for _ in 0..depth / D::STEPS {
                for _ in 0..D::STEPS {
                    for down in 0..HEIGHT {
                        // SAFETY: `values` was cut above to end with the last step of the last row.
                        let inputs = dot.spread(unsafe { *inputs.byte_add(down * stride) });
                        for across in 0..WIDTH {
                            // SAFETY: `steps` was cut above to `depth` steps for each of `WIDTH` blocks.
                            let weights = unsafe { &*weights.add(across * depth) };
                            tile[down][across] = dot.add(tile[down][across], inputs, weights);
                        }
                    }
                    (inputs, weights) = (inputs.wrapping_add(1), weights.wrapping_add(1));
                }
                for down in 0..HEIGHT {
                    for across in 0..WIDTH {
                        tile[down][across] = dot.carry(tile[down][across]);
                    }
                }
            }
            let sums = &mut self.sums[row * blocks + block..][..(HEIGHT - 1) * blocks + WIDTH];
            for down in 0..HEIGHT {
                for across in 0..WIDTH {
                    // SAFETY: `sums` was cut above to end with the last block of the last row.
                    *unsafe { sums.get_unchecked_mut(down * blocks + across) } =
                        dot.store(tile[down][across]);
                }
            }
            row += HEIGHT;
        }
        row
    }
}
