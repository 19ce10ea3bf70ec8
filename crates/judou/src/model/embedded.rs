//! The models inside the binary, each behind the cargo feature of its name.

use super::archive::Aligned;

pub(super) static EMBEDDED: &[(&str, &Aligned<[u8]>)] = &[
    #[cfg(feature = "zh")]
    ("zh", &Aligned(*include_bytes!("../../../../models/zh/model.safetensors"))),
    #[cfg(feature = "zh-accurate")]
    ("zh-accurate", &Aligned(*include_bytes!("../../../../models/zh-accurate/model.safetensors"))),
    #[cfg(feature = "ko")]
    ("ko", &Aligned(*include_bytes!("../../../../models/ko/model.safetensors"))),
    #[cfg(feature = "lzh")]
    ("lzh", &Aligned(*include_bytes!("../../../../models/lzh/model.safetensors"))),
];
