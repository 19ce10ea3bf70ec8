//! The int8 product of each kernel, in multiplications a cycle, at the shapes of the shipped models.

use std::hint::black_box;
use std::time::Instant;

use judou::Kernel;
use judou::internals::{Matrix, Rows, Sums};

/// Rows, inputs and outputs.
const SHAPES: [[usize; 3]; 4] = [[12, 192, 144], [12, 96, 288], [1, 96, 288], [12, 384, 576]];

fn least_seconds(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..20).map(time).fold(f64::MAX, f64::min)
}

/// A 32-bit product takes three cycles on every recent x86 core, and each of these waits for the last.
fn cycles_a_second() -> f64 {
    const PRODUCTS: u32 = 1 << 22;
    let square = |value: u32, _| value.wrapping_mul(value);
    f64::from(3 * PRODUCTS)
        / least_seconds(|| _ = black_box((0..PRODUCTS).fold(black_box(3), square)))
}

fn main() {
    const CALLS: usize = 100;
    let (clock, heads) =
        (cycles_a_second(), SHAPES.map(|shape| shape.map(|own| own.to_string()).join(" × ")));
    println!("\n| multiplications a cycle, at {:.1} GHz | {} |", clock / 1e9, heads.join(" | "));
    println!("|---|{}", "--:|".repeat(SHAPES.len()));
    for kernel in Kernel::available() {
        let rate = |[count, inputs, outputs]: [usize; 3]| {
            let matrix = Matrix::new(&vec![1; inputs * outputs], &vec![0; outputs]);
            let (values, mut sums) =
                (vec![1; count * inputs], vec![Sums::default(); count * matrix.blocks()]);
            let rows = Rows { values: &values, stride: inputs };
            let seconds = least_seconds(|| {
                (0..CALLS).for_each(|_| kernel.multiply(&matrix, rows, black_box(&mut sums)))
            });
            format!("{:.1}", (CALLS * count * inputs * outputs) as f64 / seconds / clock)
        };
        println!("| `{kernel}` | {} |", SHAPES.map(rate).join(" | "));
    }
}
