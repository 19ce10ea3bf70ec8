//! Where a run's dense layers are computed.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::str::FromStr;

use crate::{Error, Result};

/// A processor, parsed from `cpu`, `gpu` or `gpu:N`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// All the cores, with the fused operations.
    #[default]
    Cpu,
    /// The best Vulkan, Metal or DirectX adapter, or the discrete GPU with this number.
    Gpu(Option<usize>),
}

impl FromStr for Device {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match (name, name.strip_prefix("gpu:").map(str::parse)) {
            ("cpu", _) => Ok(Self::Cpu),
            ("gpu", _) => Ok(Self::Gpu(None)),
            (_, Some(Ok(number))) => Ok(Self::Gpu(Some(number))),
            _ => Err("expected cpu, gpu or gpu:N"),
        }
    }
}

impl Device {
    /// How many threads share a step. A GPU needs only enough to have work while one is on the host.
    pub(crate) fn shards(self) -> usize {
        const FOR_A_GPU: usize = 4;
        let threads = rayon::current_num_threads();
        if self == Self::Cpu { threads } else { threads.min(FOR_A_GPU) }
    }

    pub(crate) fn open(self) -> Result<burn::tensor::Device> {
        match self {
            Self::Cpu => Ok(burn::tensor::Device::flex()),
            Self::Gpu(number) => gpu(number).map_err(|reason| Error::unusable("the GPU", reason)),
        }
    }
}

/// What Burn said when a tensor could not be computed.
struct Failure(String);

/// Unwinds, silently, to [`reporting_failure`]. A GPU can fail wherever a tensor is read, also in
/// code that the CPU shares and that has no errors of its own.
pub(crate) fn fail(cause: impl ToString) -> ! {
    resume_unwind(Box::new(Failure(cause.to_string())))
}

pub(crate) fn reporting_failure<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let Failure(cause) = *payload.downcast().unwrap_or_else(|other| resume_unwind(other));
        let advice = "it failed, most likely for want of memory: lower `training.runs`";
        Err(Error::unusable("the GPU", format!("{advice}\n{cause}")))
    })
}

#[cfg(feature = "gpu")]
fn gpu(number: Option<usize>) -> Result<burn::tensor::Device, &'static str> {
    use burn::tensor::{Device, DeviceKind, Tensor};
    // Burn panics when it finds no adapter.
    let open = || {
        let device =
            Device::wgpu(number.map_or(DeviceKind::DefaultDevice, DeviceKind::DiscreteGpu));
        Tensor::<1>::ones([1], &device).into_data();
        device
    };
    catch_unwind(open).map_err(|_| "there is no such adapter, or its driver is missing")
}

#[cfg(not(feature = "gpu"))]
fn gpu(_number: Option<usize>) -> Result<burn::tensor::Device, &'static str> {
    Err("this judou was built without the cargo feature `gpu`")
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    #[test]
    fn a_failure_on_any_thread_is_an_error() {
        let outcome = super::reporting_failure(|| {
            (0..4).into_par_iter().for_each(|_| super::fail("no buffer"));
            Ok(())
        });
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains("training.runs") && message.ends_with("no buffer"), "{message}");
    }
}
