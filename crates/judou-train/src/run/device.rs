//! Where a run's dense layers are computed.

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
    std::panic::catch_unwind(open).map_err(|_| "there is no such adapter, or its driver is missing")
}

#[cfg(not(feature = "gpu"))]
fn gpu(_number: Option<usize>) -> Result<burn::tensor::Device, &'static str> {
    Err("this judou was built without the cargo feature `gpu`")
}
