//! The scan on a GPU, as one kernel forwards and one backwards. In Burn's own operations it is
//! thousands of small ones, and the GPU waits for the host to launch them.

mod cells;
mod kernels;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::{Autodiff, TensorMetadata};
use burn::prelude::*;
use burn_cubecl::CubeBackend;
use burn_cubecl::cubecl::{CubeCount, CubeDim};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use burn_cubecl::tensor::CubeTensor;
use judou::Cell;

use self::kernels::{LANES, Shape, TRACED};
use super::parts_of;
use super::scan::Scan;

/// The directions' outputs side by side, given their sums from the input in the same way. There
/// are none if the tensors are not on a GPU, or if the cells do not fit one of its workgroups.
pub(super) fn scan(scan: &Scan, inputs: [&Tensor<2>; 2]) -> Option<Tensor<2>> {
    let &Scan { cell, cells, .. } = scan;
    let [from_inputs, weights] =
        inputs.map(|input| input.clone().try_into_primitive::<Autodiff<CubeBackend>>().ok());
    let tracked = [from_inputs?, weights?];
    let nodes = tracked.each_ref().map(|input| input.node());
    let [from_inputs, weights] = tracked.map(|input| into_contiguous(input.into_primitive()));
    let limits = &weights.client.properties().hardware;
    if cells > limits.max_cube_dim.0 as usize
        || cell.gates() * cells * size_of::<[f32; LANES]>() > limits.max_shared_memory_size
    {
        return None;
    }

    let (units, sides) = (scan.edges.len(), weights.shape()[0] / cells);
    let (is_lstm, is_hard) = (cell == Cell::Lstm, cell == Cell::HardGru);
    let kept = scan.kept(&inputs[0].device().inner()).reshape([scan.steps(), scan.lanes]);
    let node = Node {
        shape: Shape { cells, gates: cell.gates(), sides, is_lstm, is_hard },
        kept: primitive(kept),
        trace: empty(&weights, [units, sides * TRACED * cells]),
        states: empty(&weights, [sides * units, cells]),
        weights,
    };
    let outputs = node.forward(from_inputs);
    Some(Tensor::from_primitive::<Autodiff<CubeBackend>>(
        match node.prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish((), outputs),
            OpsKind::UnTracked(step) => step.finish(outputs),
        },
    ))
}

fn empty(neighbour: &CubeTensor, shape: [usize; 2]) -> CubeTensor {
    let CubeTensor { client, device, dtype, .. } = neighbour;
    empty_device_contiguous_dtype(client.clone(), device.clone(), shape.into(), *dtype)
}

fn primitive<const RANK: usize>(tensor: Tensor<RANK>) -> CubeTensor {
    into_contiguous(tensor.try_into_primitive::<CubeBackend>().expect("it was made on the GPU"))
}

fn plain(primitive: CubeTensor) -> Tensor<2> {
    Tensor::from_primitive::<CubeBackend>(primitive)
}

/// What both passes use. The kernels describe the tensors.
#[derive(Debug)]
struct Node {
    shape: Shape,
    kept: CubeTensor,
    weights: CubeTensor,
    trace: CubeTensor,
    states: CubeTensor,
}

impl Node {
    fn workgroups(&self) -> (CubeCount, CubeDim) {
        let groups = self.kept.shape()[1].div_ceil(LANES);
        (
            CubeCount::new_2d(groups as u32, self.shape.sides as u32),
            CubeDim::new_1d(self.shape.cells as u32),
        )
    }

    fn forward(&self, from_inputs: CubeTensor) -> CubeTensor {
        let (count, threads) = self.workgroups();
        let outputs =
            empty(&self.kept, [from_inputs.shape()[0], self.shape.sides * self.shape.cells]);
        kernels::forward::launch(
            &self.kept.client,
            count,
            threads,
            self.kept.clone().into_tensor_arg(),
            from_inputs.into_tensor_arg(),
            self.weights.clone().into_tensor_arg(),
            outputs.clone().into_tensor_arg(),
            self.trace.clone().into_tensor_arg(),
            self.states.clone().into_tensor_arg(),
            self.shape,
        );
        outputs
    }
}

impl Backward<CubeBackend, 2> for Node {
    type State = ();

    fn backward(self, step: Ops<(), 2>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (count, threads) = self.workgroups();
        let Self { shape: shape @ Shape { cells, gates, sides, .. }, kept, weights, trace, states } =
            self;
        let (units, columns) = (kept.shape().num_elements(), gates * cells);
        let of_inputs = empty(&kept, [units, sides * columns]);
        let of_states = empty(&kept, [sides * units, columns]);
        kernels::backward::launch(
            &of_inputs.client,
            count,
            threads,
            kept.into_tensor_arg(),
            into_contiguous(gradients.consume::<CubeBackend>(&step.node)).into_tensor_arg(),
            primitive(plain(weights).reshape([sides, cells, columns]).transpose())
                .into_tensor_arg(),
            trace.into_tensor_arg(),
            of_inputs.clone().into_tensor_arg(),
            of_states.clone().into_tensor_arg(),
            shape,
        );
        let (parts, rows) = (parts_of(units), units / parts_of(units));
        let of_weights = plain(states)
            .reshape([sides, parts, rows, cells])
            .transpose()
            .matmul(plain(of_states).reshape([sides, parts, rows, columns]))
            .sum_dim(1)
            .reshape([sides * cells, columns]);
        for (parent, gradient) in step.parents.into_iter().zip([of_inputs, primitive(of_weights)]) {
            if let Some(parent) = parent {
                gradients.register::<CubeBackend>(parent.id, gradient);
            }
        }
    }
}
