//! The product, written once: tiles of sums stay in registers while inputs and weights stream by.

use bytemuck::{Pod, Zeroable};

/// Outputs in one block.
pub(crate) const LANES: usize = 16;
/// Inputs that one step consumes.
pub(super) const DEPTH: usize = 4;

/// The sums of one block of outputs.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Sums(pub(crate) [i32; LANES]);

/// The weights of one step: for each output of a block, those of four inputs. None is -128.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Step(pub(super) [[i8; DEPTH]; LANES]);

/// Weights and biases, laid out for the kernels.
pub(crate) struct Matrix {
    /// All the steps of the first block, then those of the next.
    steps: Vec<Step>,
    biases: Vec<Sums>,
    /// The biases for a kernel that adds 128 to each input, less what that adds to the sums.
    shifted_biases: Vec<Sums>,
}

impl Matrix {
    /// Takes one row of weights for each bias. A row's length is a multiple of four, not zero.
    pub(crate) fn new(weights: &[i8], biases: &[i32]) -> Self {
        let inputs = weights.len() / biases.len();
        let (blocks, depth) = (biases.len().div_ceil(LANES), inputs / DEPTH);
        let mut matrix = Self {
            steps: vec![Step::default(); blocks * depth],
            biases: vec![Sums::default(); blocks],
            shifted_biases: vec![Sums::default(); blocks],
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

    /// The number of [`Sums`] in one row of the result.
    #[inline(always)]
    pub(crate) fn blocks(&self) -> usize {
        self.biases.len()
    }
}

/// Rows of inputs that start `stride` apart. They may overlap, as sliding windows do.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub(crate) values: &'a [i8],
    pub(crate) stride: usize,
}

/// One step of the product on one instruction set. Sums wrap around.
pub(super) trait Dot: Copy {
    /// How many blocks of sums fit in the registers beside the operands.
    const TILE: usize;
    /// Whether [`Dot::spread`] adds 128 to each input.
    const SHIFTS_INPUTS: bool = false;
    type Sums: Copy;
    type Inputs: Copy;

    fn load(self, sums: &Sums) -> Self::Sums;
    fn spread(self, inputs: [i8; DEPTH]) -> Self::Inputs;
    fn add(self, sums: Self::Sums, inputs: Self::Inputs, weights: &Step) -> Self::Sums;
    fn store(self, sums: Self::Sums) -> Sums;
}

#[inline(always)]
pub(super) fn multiply<D: Dot>(dot: D, matrix: &Matrix, rows: Rows<'_>, sums: &mut [Sums]) {
    let blocks = matrix.blocks();
    let mut product = Product {
        dot,
        matrix,
        rows,
        depth: matrix.steps.len() / blocks,
        count: sums.len() / blocks,
        sums,
    };
    // Wide tiles load the least for each step; tall ones keep a narrow matrix's pipeline full.
    if D::TILE >= 16 && blocks.is_multiple_of(4) {
        product.cover::<6, 2, 4>();
    } else if D::TILE >= 16 && blocks.is_multiple_of(2) {
        product.cover::<8, 4, 2>();
    } else if D::TILE >= 16 {
        product.cover::<12, 4, 1>();
    } else if D::TILE >= 4 {
        product.cover::<4, 2, 1>();
    } else {
        product.cover::<1, 1, 1>();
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
    #[inline(always)]
    fn cover<const TALL: usize, const SHORT: usize, const WIDTH: usize>(&mut self) {
        for block in (0..self.matrix.blocks()).step_by(WIDTH) {
            let row = self.tiles::<TALL, WIDTH>(0, block);
            let row = self.tiles::<SHORT, WIDTH>(row, block);
            self.tiles::<1, WIDTH>(row, block);
        }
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
            for step in 0..depth {
                for down in 0..HEIGHT {
                    // SAFETY: `values` was cut above to end with the last step of the last row.
                    let inputs = dot.spread(unsafe {
                        values
                            .as_ptr()
                            .add(down * stride + step * DEPTH)
                            .cast::<[i8; DEPTH]>()
                            .read()
                    });
                    for across in 0..WIDTH {
                        // SAFETY: `steps` was cut above to `depth` steps for each of `WIDTH` blocks.
                        let weights = unsafe { steps.get_unchecked(across * depth + step) };
                        tile[down][across] = dot.add(tile[down][across], inputs, weights);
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
