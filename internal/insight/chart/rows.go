package chart

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Row is one labelled value.
type Row struct {
	Label            string
	Value, Low, High float64
	// Muted draws it grey.
	Muted bool
}

// Style is how rows are drawn.
type Style int

// The styles.
const (
	// Bars run from 0 to each value.
	Bars Style = iota
	// Ranges are a dot on a line from Low to High, against a mark at 0.
	Ranges
	// Ratios are Ranges on a logarithmic scale, against a mark at 1.
	Ratios
)

// Rows is a chart with one value a line, the first at the top.
type Rows struct {
	X     Axis
	Style Style
	Rows  []Row
}

var _ Chart = Rows{}

func (c Rows) draw(p *plot.Plot) (vg.Length, error) {
	c.X.apply(&p.X)
	if c.Style == Ratios {
		p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(doublings)
	}
	labels := make(plot.ConstantTicks, len(c.Rows))
	for i, r := range c.Rows {
		labels[i] = plot.Tick{Value: float64(-i), Label: r.Label}
	}
	p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Width = labels, 0, 0
	p.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: faint(shade(grey)), Width: 1}}, c)
	return vg.Length(52 + 21*len(c.Rows)), nil
}

func doublings(low, high float64) (ticks []plot.Tick) {
	for value := math.Exp2(math.Ceil(math.Log2(low))); value <= high; value *= 2 {
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 3, 64)})
	}
	return ticks
}

func (c Rows) origin() float64 {
	if c.Style == Ratios {
		return 1
	}
	return 0
}

// DataRange implements plot.DataRanger.
func (c Rows) DataRange() (left, right, bottom, top float64) {
	left, right = c.origin()/2, c.origin()*2
	for _, r := range c.Rows {
		left, right = min(left, r.Value, r.Low), max(right, r.Value, r.High)
	}
	return left, max(1.05*right, 0.01), 0.4 - float64(len(c.Rows)), 0.6
}

// Plot implements plot.Plotter.
func (c Rows) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	origin := x(c.origin())
	canvas.StrokeLine2(draw.LineStyle{Color: shade(grey), Width: 1}, origin, canvas.Min.Y, origin, canvas.Max.Y)
	for i, r := range c.Rows {
		ink, level := shade(0), y(float64(-i))
		if r.Muted {
			ink = shade(grey)
		}
		if c.Style == Bars {
			canvas.StrokeLine2(draw.LineStyle{Color: ink, Width: 13}, origin, level, x(r.Value), level)
			continue
		}
		canvas.StrokeLine2(draw.LineStyle{Color: ink, Width: 2}, x(r.Low), level, x(r.High), level)
		canvas.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: 4, Shape: draw.CircleGlyph{}}, vg.Point{X: x(r.Value), Y: level})
	}
}
