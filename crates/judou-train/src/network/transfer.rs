//! Moves weights and gradients between the host and a Burn module.

use burn::module::{ModuleMapper, ModuleVisitor, Param};
use burn::prelude::*;
use burn::tensor::Gradients;

use super::layers::{DIRECTIONS, values};
use super::parameter::Parameter;

/// Copies a module's parameters to the host, each named by its path.
#[derive(Default)]
pub(super) struct Collector {
    path: Vec<String>,
    pub(super) parameters: Vec<Parameter>,
}

impl ModuleVisitor for Collector {
    fn enter_module(&mut self, name: &str, _container: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _name: &str, _container: &str) {
        self.path.pop();
    }

    fn visit_float<const RANK: usize>(&mut self, param: &Param<Tensor<RANK>>) {
        let (name, shape) = (self.path.join("."), param.val().dims());
        let stacked = if name.starts_with("recurrent") { DIRECTIONS } else { 1 };
        let is_inner_matrix = name.ends_with("weights") && !name.starts_with("output");
        let matrix = is_inner_matrix.then(|| [shape[0] / stacked, shape[RANK - 1]]);
        self.parameters.push(Parameter { matrix, ..Parameter::new(name, values(param.val())) });
    }
}

/// Gives a module the host's current values.
pub(super) struct Loader<'a> {
    pub(super) parameters: std::slice::Iter<'a, Parameter>,
    pub(super) device: &'a Device,
}

impl ModuleMapper for Loader<'_> {
    fn map_float<const RANK: usize>(&mut self, param: Param<Tensor<RANK>>) -> Param<Tensor<RANK>> {
        match self.parameters.next() {
            Some(parameter) => Param::from_data(
                TensorData::new(parameter.values.clone(), param.val().dims()),
                self.device,
            ),
            None => param,
        }
    }
}

pub(super) struct GradientReader {
    pub(super) gradients: Gradients,
    pub(super) found: Vec<Vec<f32>>,
}

impl ModuleVisitor for GradientReader {
    fn visit_float<const RANK: usize>(&mut self, param: &Param<Tensor<RANK>>) {
        self.found
            .push(param.val().grad_remove(&mut self.gradients).map(values).unwrap_or_default());
    }
}
