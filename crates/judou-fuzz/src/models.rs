//! Model files. Random bytes would never get past the checksum and the offsets, so an input
//! describes a file: JSON with a card and the tensors' shapes, a zero byte, and changes to the data.
//! The data is that of a stored model, repeated as needed.

use std::sync::LazyLock;

use judou::Tool;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::{Value, json};

use crate::jobs::check;
use crate::{STORED, pick, split_at_first, stored};

const MOST_TENSOR_BYTES: usize = 1 << 20;
/// The writer puts this last.
const CHECKSUM: &str = "~";

static FILES: LazyLock<[Vec<u8>; 5]> = LazyLock::new(|| {
    STORED.map(|folder| std::fs::read(stored(folder).join("model.safetensors")).expect("a model"))
});

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let describe = |(number, file): (usize, &Vec<u8>)| {
        let index = SafeTensors::read_metadata(file).ok()?.1;
        let card: Value = serde_json::from_str(index.metadata().as_ref()?.get("card")?).ok()?;
        let shapes = index.tensors().into_iter().map(|(name, info)| (name, json!(info.shape)));
        let shapes: serde_json::Map<_, _> = shapes.collect();
        let description = json!({ "stored": number, "card": card, "shapes": shapes });
        Some([description.to_string().as_bytes(), &[0; 13]].concat())
    };
    FILES.iter().enumerate().map(|file| describe(file).expect("a good model")).collect()
}

pub(crate) fn run(input: &[u8]) {
    let mut file = described_file(input).unwrap_or_else(|| input.to_vec());
    if let Some((body, checksum)) = file.split_last_chunk_mut() {
        *checksum = crc32fast::hash(body).to_le_bytes();
    }
    let Ok(model) = judou_train::model_of(&file) else { return };
    assert!(model.card().to_string().starts_with('#'));
    let tool = Tool::new(model).expect("a model that loads has a tool");
    check(&tool, "子曰學而時習之，我们喜欢音乐 나는학교에간다 5mg\n𠮷");
}

fn described_file(input: &[u8]) -> Option<Vec<u8>> {
    let (description, changes) = split_at_first(input, 0);
    let description: Value = serde_json::from_slice(description).ok()?;
    let stored =
        SafeTensors::deserialize(pick::<Vec<u8>>(&*FILES, description["stored"].as_u64()? as u8))
            .ok()?;
    let mut tensors = Vec::new();
    for (name, shape) in
        description["shapes"].as_object()?.iter().filter(|own| own.0 != CHECKSUM).take(40)
    {
        let shape: Vec<usize> = serde_json::from_value(shape.clone()).ok()?;
        let (dtype, data) = stored
            .tensor(name)
            .map_or((Dtype::I8, &[1, 200, 7][..]), |own| (own.dtype(), own.data()));
        let length = shape.iter().try_fold(dtype.bitsize() / 8, |all, &own| all.checked_mul(own));
        let length = length.filter(|&length| length <= MOST_TENSOR_BYTES)?;
        let mut data = data.repeat(length.div_ceil(data.len()));
        data.truncate(length);
        tensors.push((name.as_str(), dtype, shape, data));
    }
    for &[tensor, high, low, byte] in changes.as_chunks().0 {
        let count = tensors.len().max(1);
        let data = &mut tensors.get_mut(usize::from(tensor) % count)?.3;
        let place = usize::from(u16::from_be_bytes([high, low])) % data.len().max(1);
        *data.get_mut(place)? = byte;
    }
    tensors.push((CHECKSUM, Dtype::U8, vec![4], vec![0; 4]));
    let views = tensors.iter().map(|(name, dtype, shape, data)| {
        Some((*name, TensorView::new(*dtype, shape.clone(), data).ok()?))
    });
    let card = [("card".to_owned(), description["card"].to_string())];
    safetensors::serialize(views.collect::<Option<Vec<_>>>()?, Some(card.into())).ok()
}
