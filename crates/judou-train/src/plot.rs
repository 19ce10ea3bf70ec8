//! Line charts as SVG.

use std::ops::Range;
use std::path::Path;

use plotters::prelude::*;

use crate::{Error, Result, files};

/// One chart: its curves, and the names of its axes.
pub struct Panel<'a> {
    /// What the horizontal axis measures.
    pub x: &'a str,
    /// What the vertical axis measures.
    pub y: &'a str,
    /// Each curve's name and its points, from left to right. A single curve gets no legend.
    pub curves: Vec<(&'a str, Vec<(f64, f64)>)>,
}

/// Saves the panels side by side.
pub fn save(path: &Path, title: &str, panels: &[Panel<'_>]) -> Result<()> {
    let mut svg = String::new();
    draw(&mut svg, title, panels).map_err(|error| Error::unusable(path.display(), error))?;
    files::save(path, svg.as_bytes())
}

fn draw(
    svg: &mut String,
    title: &str,
    panels: &[Panel<'_>],
) -> Result<(), Box<dyn std::error::Error>> {
    const INKS: [RGBColor; 3] =
        [RGBColor(0x1F, 0x5F, 0xA8), RGBColor(0xD9, 0x7B, 0x1E), RGBColor(0x2E, 0x8B, 0x57)];
    let page = SVGBackend::with_string(svg, (420 * panels.len() as u32, 360)).into_drawing_area();
    page.fill(&WHITE)?;
    let areas = page.titled(title, ("sans-serif", 22))?.split_evenly((1, panels.len()));
    for (area, Panel { x, y, curves }) in areas.iter().zip(panels) {
        let points = curves.iter().flat_map(|(_, points)| points);
        let mut chart = ChartBuilder::on(area)
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(64)
            .build_cartesian_2d(
                span(points.clone().map(|point| point.0)),
                span(points.map(|point| point.1)),
            )?;
        chart
            .configure_mesh()
            .x_desc(*x)
            .y_desc(*y)
            .x_labels(6)
            .y_labels(7)
            .label_style(("sans-serif", 15))
            .max_light_lines(0)
            .draw()?;
        for ((name, points), ink) in curves.iter().zip(INKS.into_iter().cycle()) {
            let series = chart.draw_series(
                LineSeries::new(points.iter().copied(), ink.filled().stroke_width(2)).point_size(3),
            )?;
            series
                .label(*name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], ink.stroke_width(2)));
        }
        if curves.len() > 1 {
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::LowerRight)
                .label_font(("sans-serif", 15))
                .background_style(WHITE.mix(0.8))
                .draw()?;
        }
    }
    Ok(page.present()?)
}

fn span(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let (least, most) =
        (values.clone().reduce(f64::min).unwrap_or(0.0), values.reduce(f64::max).unwrap_or(0.0));
    let margin = ((most - least) * 0.05).max(1e-3);
    least - margin..most + margin
}
