//! The container of models and checkpoints: a safetensors file with a JSON card and a checksum.

use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use bytemuck::Pod;
use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The newest layout of models and checkpoints that this release reads, and the one it writes.
pub const FORMAT_VERSION: u64 = 2;

const CARD: &str = "card";
/// The last four bytes of the file: the CRC-32 of all the others.
const CHECKSUM: &str = "checksum";
const LENGTH_BYTES: usize = size_of::<u64>();
const CACHE_LINE: usize = 64;

/// A number that a tensor can hold.
pub trait Element: Pod + Send + Sync {
    /// Its name in the file.
    const DTYPE: Dtype;
}

macro_rules! elements {
    ($($element:ty => $dtype:ident),*) => {
        $(impl Element for $element {
            const DTYPE: Dtype = Dtype::$dtype;
        })*
    };
}
elements!(u8 => U8, i8 => I8, u16 => U16, i32 => I32, f32 => F32);

/// Bytes that start on a cache line.
#[repr(C, align(64))]
pub(crate) struct Aligned<Bytes: ?Sized>(pub(crate) Bytes);

/// Numbers that start on a cache line, or lie in an embedded file as its writer aligned them.
#[derive(Clone)]
pub struct Tensor<T: 'static>(Storage<T>);

#[derive(Clone)]
enum Storage<T: 'static> {
    Embedded(&'static [T]),
    Heap(Arc<aligned_vec::AVec<T, aligned_vec::ConstAlign<CACHE_LINE>>>),
}

impl<T: Element> Tensor<T> {
    pub(crate) fn copy_of(values: &[T]) -> Self {
        Self(Storage::Heap(Arc::new(aligned_vec::AVec::from_slice(CACHE_LINE, values))))
    }
}

impl<T> Deref for Tensor<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Embedded(values) => values,
            Storage::Heap(values) => values,
        }
    }
}

/// An opened file.
#[derive(Clone)]
pub struct Archive {
    name: String,
    bytes: Tensor<u8>,
    data_start: usize,
    index: Metadata,
}

impl Archive {
    /// Reads and checks a file. It is not mapped: overwriting a mapped file would crash its users.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let mut file = File::open(path).map_err(Error::io(&name))?;
        // A corpus given by mistake is refused by its first bytes, however large it is.
        file.by_ref()
            .take(LENGTH_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(Error::io(&name))?;
        if bytes.ends_with(b"\0\0\0\0{") {
            file.read_to_end(&mut bytes).map_err(Error::io(&name))?;
        }
        Self::from_bytes(name, &bytes)
    }

    /// Checks the bytes of a file, which errors call `name`.
    pub fn from_bytes(name: String, bytes: &[u8]) -> Result<Self> {
        let archive = Self::index(name, Tensor::copy_of(bytes))?;
        let is_intact = bytes
            .split_last_chunk()
            .is_some_and(|(body, sum)| crc32fast::hash(body).to_le_bytes() == *sum);
        archive.require(is_intact, "wrong checksum")?;
        Ok(archive)
    }

    /// Skips the checksum, which would page in the whole model before the first word.
    pub(crate) fn embedded(name: &str, bytes: &'static Aligned<[u8]>) -> Result<Self> {
        Self::index(name.to_owned(), Tensor(Storage::Embedded(&bytes.0)))
    }

    fn index(name: String, bytes: Tensor<u8>) -> Result<Self> {
        match SafeTensors::read_metadata(&bytes) {
            Ok((header_bytes, index)) => {
                Ok(Self { name, bytes, data_start: LENGTH_BYTES + header_bytes, index })
            }
            Err(error) => Err(Error::Damaged { name, reason: error.to_string() }),
        }
    }

    /// The card, once its format version is known to be one that this release reads.
    pub fn card<Card: DeserializeOwned>(&self) -> Result<Card> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format: u64,
        }
        let json = self.index.metadata().as_ref().and_then(|metadata| metadata.get(CARD));
        let json = json.ok_or_else(|| self.damaged("no card"))?;
        let Versioned { format } =
            serde_json::from_str(json).map_err(|error| self.damaged(error))?;
        if format > FORMAT_VERSION {
            return Err(Error::NewerFormat { name: self.name.clone(), version: format });
        }
        serde_json::from_str(json).map_err(|error| self.damaged(error))
    }

    /// Whether the file has a tensor of this name.
    pub fn has(&self, name: &str) -> bool {
        self.index.info(name).is_some()
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The length of a tensor's first axis, or 0 if there is none.
    pub fn rows(&self, name: &str) -> usize {
        self.index.info(name).and_then(|info| info.shape.first().copied()).unwrap_or(0)
    }

    /// A tensor that is not empty, with its shape.
    pub fn tensor<T: Element, const RANK: usize>(
        &self,
        name: &str,
    ) -> Result<(Tensor<T>, [usize; RANK])> {
        let info =
            self.index.info(name).ok_or_else(|| self.damaged(format!("no tensor {name}")))?;
        let bytes = self.data_start + info.data_offsets.0..self.data_start + info.data_offsets.1;
        let is_usable = info.dtype == T::DTYPE
            && !bytes.is_empty()
            && bytes.start.is_multiple_of(align_of::<T>());
        let shape = info.shape.as_slice().try_into().ok().filter(|_| is_usable);
        let shape = shape
            .ok_or_else(|| self.damaged(format!("tensor {name} has the wrong type or shape")))?;
        let tensor = match self.bytes.0 {
            Storage::Embedded(file) => {
                Tensor(Storage::Embedded(bytemuck::cast_slice(&file[bytes])))
            }
            Storage::Heap(_) => Tensor::copy_of(bytemuck::cast_slice(&self.bytes[bytes])),
        };
        Ok((tensor, shape))
    }

    /// A copy of the tensors, for a new file.
    pub fn to_writer(&self) -> ArchiveWriter {
        let copy = |name: String| {
            let TensorInfo { dtype, shape, data_offsets: (start, end) } = self.index.info(&name)?;
            Some((
                name,
                *dtype,
                shape.clone(),
                self.bytes[self.data_start..][*start..*end].to_vec(),
            ))
        };
        ArchiveWriter { tensors: self.index.offset_keys().into_iter().filter_map(copy).collect() }
    }

    /// Declares the file damaged, for `reason`, unless `condition` holds.
    pub fn require(&self, condition: bool, reason: &str) -> Result<()> {
        if condition { Ok(()) } else { Err(self.damaged(reason)) }
    }

    pub(crate) fn damaged(&self, reason: impl ToString) -> Error {
        Error::Damaged { name: self.name.clone(), reason: reason.to_string() }
    }
}

/// Collects the tensors of a new file.
#[derive(Clone, Default)]
pub struct ArchiveWriter {
    tensors: Vec<(String, Dtype, Vec<usize>, Vec<u8>)>,
}

impl ArchiveWriter {
    /// Adds a tensor, in place of any of the same name.
    pub fn add<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        self.tensors.retain(|(other, ..)| other != name);
        self.tensors.push((
            name.to_owned(),
            T::DTYPE,
            shape.to_vec(),
            bytemuck::cast_slice(values).to_vec(),
        ));
    }

    /// The file's bytes, which depend on the card and the tensors alone.
    pub fn finish(mut self, card: &impl Serialize) -> Result<Vec<u8>> {
        let refused = |error: &dyn ToString| Error::Damaged {
            name: "new file".to_owned(),
            reason: error.to_string(),
        };
        // With the roundest lengths first, every tensor is aligned and no table row straddles lines.
        self.tensors.sort_by_key(|(.., bytes)| std::cmp::Reverse(bytes.len().trailing_zeros()));
        self.add(CHECKSUM, &[4], &[0_u8; 4]);
        let mut data = Vec::new();
        let mut infos = Vec::new();
        for (name, dtype, shape, bytes) in self.tensors {
            infos.push((
                name,
                TensorInfo { dtype, shape, data_offsets: (data.len(), data.len() + bytes.len()) },
            ));
            data.extend(bytes);
        }
        let card = serde_json::to_string(card).map_err(|error| refused(&error))?;
        let index = Metadata::new(Some([(CARD.to_owned(), card)].into()), infos)
            .map_err(|error| refused(&error))?;
        let mut header = serde_json::to_vec(&index).map_err(|error| refused(&error))?;
        header.resize(
            (LENGTH_BYTES + header.len()).next_multiple_of(CACHE_LINE) - LENGTH_BYTES,
            b' ',
        );

        let mut file =
            [&(header.len() as u64).to_le_bytes(), &header[..], &data[..data.len() - 4]].concat();
        file.extend(crc32fast::hash(&file).to_le_bytes());
        Ok(file)
    }
}
