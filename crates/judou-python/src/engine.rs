//! A model with its user words and options, for any of the three jobs.

use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, LargeStringArray};
use arrow_schema::DataType;
use judou::{Entry, Job, Quotes, Tool};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyType};
use pyo3_arrow::PyChunkedArray;
use pyo3_arrow::input::AnyArray;

use crate::errors::raise;
use crate::threads::{self, Stop};
use crate::{columns, records, strings};

#[pyclass(frozen, module = "judou._native")]
pub(crate) struct Model(pub(crate) judou::Model);

#[pymethods]
impl Model {
    /// Takes an embedded name or a file's bytes.
    #[new]
    fn new(source: &Bound<'_, PyAny>) -> PyResult<Self> {
        let model = match source.cast::<PyBytes>() {
            Ok(bytes) => judou_train::model_of(bytes.as_bytes()),
            Err(_) => judou_train::load_model(source.extract::<PathBuf>()?),
        };
        Ok(Self(model.map_err(raise)?))
    }

    #[staticmethod]
    fn embedded_names() -> Vec<&'static str> {
        judou::Model::embedded_names().collect()
    }

    /// The bytes of a model file. If it is none, the error names it.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyBytes>> {
        let path = if path.is_file() { std::path::absolute(path)? } else { path };
        Ok(PyBytes::new(py, judou::Model::archive(&path).map_err(raise)?.bytes()))
    }

    /// Whether its lexicon has a word.
    fn knows(&self, word: &str) -> bool {
        word.len() < judou::PIECE_BYTES && self.0.usage(word).is_some()
    }
}

#[pyclass(frozen, module = "judou._native")]
pub(crate) struct Engine(pub(crate) Tool);

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        model: &Model,
        words: Vec<String>,
        forbidden: Vec<String>,
    ) -> PyResult<Self> {
        let tool =
            py.detach(|| Tool::new(model.0.clone())?.user_words(Entry::of_lists(words, forbidden)));
        Ok(Self(tool.map_err(raise)?))
    }

    fn segmenter(&self, force: bool, split_names: bool, search: bool) -> PyResult<Self> {
        let segmenter = self.0.clone().segmenter().map_err(raise)?;
        Ok(Self(Tool::Segmenter(segmenter.force(force).split_names(split_names).search(search))))
    }

    fn spacer(&self, reset: bool) -> PyResult<Self> {
        Ok(Self(Tool::Spacer(self.0.clone().spacer().map_err(raise)?.reset(reset))))
    }

    fn punctuator(
        &self,
        breaks_only: bool,
        corner_quotes: bool,
        threshold: Option<f32>,
    ) -> PyResult<Self> {
        if threshold.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
            return Err(PyValueError::new_err("threshold must be from 0 to 1"));
        }
        let quotes = if corner_quotes { Quotes::Corner } else { Quotes::Curly };
        let punctuator = self.0.clone().punctuator().map_err(raise)?;
        let punctuator = punctuator.breaks_only(breaks_only).quotes(quotes);
        Ok(Self(Tool::Punctuator(
            threshold.into_iter().fold(punctuator, judou::Punctuator::threshold),
        )))
    }

    /// The list of words, or the new text.
    fn run(&self, py: Python<'_>, text: &str) -> PyResult<Py<PyAny>> {
        if self.0.job() != Job::Segment {
            return self.work(py, text, columns::rewrite)?.into_py_any(py);
        }
        strings::list(py, text.as_bytes(), self.words(py, text)?.into_iter())?.into_py_any(py)
    }

    /// The words and, as in jieba, each whitespace character or CR LF between them.
    fn run_keeping_whitespace<'py>(
        &self,
        py: Python<'py>,
        text: &str,
    ) -> PyResult<Bound<'py, PyList>> {
        let words = self.words(py, text)?;
        let (mut tokens, mut done) = (Vec::with_capacity(words.len() + 4), 0);
        for word in words.into_iter().chain(std::iter::once(text.len()..text.len())) {
            while done < word.start {
                let is_line_end = text[done..].starts_with("\r\n");
                let end = if is_line_end { done + 2 } else { text.ceil_char_boundary(done + 1) };
                tokens.push(std::mem::replace(&mut done, end)..end);
            }
            done = word.end;
            tokens.push(word);
        }
        tokens.pop();
        strings::list(py, text.as_bytes(), tokens.into_iter())
    }

    /// The start and end of each word: with `overlapping` of every known one, or else with their parts.
    fn spans(
        &self,
        py: Python<'_>,
        text: &str,
        overlapping: bool,
    ) -> PyResult<Vec<(usize, usize, usize)>> {
        let segmenter = self.0.clone().segmenter().map_err(raise)?.search(true);
        self.work(py, text, move |_, text, _| {
            let tokens =
                if overlapping { segmenter.all_words(text) } else { segmenter.segment(text) };
            tokens
                .into_iter()
                .map(|token| (token.position, token.chars.start, token.chars.end))
                .collect()
        })
    }

    /// A named tuple of this kind for each token, change or mark.
    fn details<'py>(&self, kind: &Bound<'py, PyType>, text: &str) -> PyResult<Bound<'py, PyList>> {
        let py = kind.py();
        match self.0.clone() {
            Tool::Segmenter(segmenter) => {
                let tokens = self.work(py, text, move |_, text, stop| {
                    let mut tokens = Vec::new();
                    segmenter.confidence(true).for_each(text, |token| {
                        stop.check();
                        tokens.push((token.bytes, token.chars, token.confidence));
                    });
                    tokens
                })?;
                let words =
                    strings::list(py, text.as_bytes(), tokens.iter().map(|token| token.0.clone()))?;
                let tuples = words.iter().zip(tokens).map(|(word, (_, chars, confidence))| {
                    (word, chars.start, chars.end, confidence)
                });
                records::list(kind, tuples)
            }
            Tool::Spacer(spacer) => {
                let changes = self
                    .work(py, text, move |_, text, stop| columns::changes(&spacer, text, stop))?;
                let tuples = changes
                    .iter()
                    .map(|own| (own.edit.name(), own.chars.start, own.chars.end, own.confidence));
                records::list(kind, tuples)
            }
            Tool::Punctuator(punctuator) => {
                let marks = self.work(py, text, move |_, text, stop| {
                    columns::additions(&punctuator, text, stop)
                })?;
                let tuples = marks.iter().map(|own| {
                    (own.mark, own.character, own.break_confidence, own.mark_confidence)
                });
                records::list(kind, tuples)
            }
        }
    }

    /// What `run` gives for each text.
    fn batch<'py>(
        &self,
        texts: &Bound<'py, PyList>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        let (py, mut column) = (texts.py(), LargeStringBuilder::new());
        for text in texts {
            column.append_value(text.extract::<&str>()?);
        }
        let results = PyList::empty(py);
        for share in self.run_columns(py, vec![column.finish()], threads)? {
            py.check_signals()?;
            let Some(lists) = share.as_list_opt::<i64>() else {
                share.as_string::<i64>().iter().try_for_each(|text| results.append(text))?;
                continue;
            };
            let words = lists.values().as_string::<i64>();
            let (text, ends) = (words.value_data(), words.value_offsets());
            for &[first, end] in lists.value_offsets().array_windows() {
                let own = ends[first as usize..=end as usize].array_windows();
                results.append(strings::list(
                    py,
                    text,
                    own.map(|&[start, end]| start as usize..end as usize),
                )?)?;
            }
        }
        Ok(results)
    }

    /// The same from one Arrow column to another.
    fn column(&self, py: Python<'_>, texts: AnyArray, threads: usize) -> PyResult<PyChunkedArray> {
        let texts = texts.into_chunked_array()?;
        let kind = match texts.data_type() {
            DataType::Dictionary(_, values) => values,
            plain => plain,
        };
        if !matches!(
            kind,
            DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View | DataType::Null
        ) {
            return Err(PyTypeError::new_err(format!(
                "expected a column of strings, not of {kind}"
            )));
        }
        let widened = texts.chunks().iter().map(|chunk| {
            match arrow_cast::cast(chunk, &DataType::LargeUtf8) {
                Ok(chunk) => Ok(chunk.as_string().clone()),
                Err(error) => Err(PyValueError::new_err(error.to_string())),
            }
        });
        let results = self.run_columns(py, widened.collect::<PyResult<_>>()?, threads)?;
        let field = arrow_schema::Field::new("", results[0].data_type().clone(), true);
        PyChunkedArray::try_new(results, Arc::new(field))
    }
}

impl Engine {
    /// Does short work on the spot, longer work without the lock, and the longest open to Ctrl-C.
    #[inline]
    fn work<T: Send + 'static>(
        &self,
        py: Python<'_>,
        text: &str,
        work: impl FnOnce(&Tool, &str, &Stop) -> T + Send + 'static,
    ) -> PyResult<T> {
        let (tool, pace) = (&self.0, self.0.job().bytes_per_millisecond());
        if text.len() < pace / 16 {
            Ok(work(tool, text, &Stop::default()))
        } else if text.len() < 100 * pace {
            Ok(py.detach(|| work(tool, text, &Stop::default())))
        } else {
            let (tool, text) = (tool.clone(), text.to_owned());
            threads::run(py, 1, move |stop| work(&tool, &text, stop))
        }
    }

    fn words(&self, py: Python<'_>, text: &str) -> PyResult<Vec<std::ops::Range<usize>>> {
        self.work(py, text, |tool, text, stop| match tool {
            Tool::Segmenter(segmenter) => columns::words(segmenter, text, stop),
            _ => Vec::new(),
        })
    }

    fn run_columns(
        &self,
        py: Python<'_>,
        texts: Vec<LargeStringArray>,
        threads: usize,
    ) -> PyResult<Vec<ArrayRef>> {
        let tool = self.0.clone();
        match &texts[..] {
            // Starting threads would take longer.
            [only] if only.value_data().len() < tool.job().bytes_per_millisecond() => {
                Ok(vec![py.detach(|| columns::run_share(&tool, only, &Stop::default()))])
            }
            _ => threads::run(py, threads, move |stop| columns::run(&tool, &texts, stop)),
        }
    }
}
