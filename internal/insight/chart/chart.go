// Package chart draws SVG charts that take their text colour from the page, and so suit light and dark.
package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Chart is something that can be drawn.
type Chart interface {
	// draw adds the chart to a plot, and returns the height that it needs.
	draw(*plot.Plot) (vg.Length, error)
}

// shade returns one of some colours that show on both white and near-black. Past the last they are grey.
func shade(i int) color.NRGBA {
	shades := []color.NRGBA{{0x1b, 0x9e, 0x85, 0xff}, {0xe0, 0x7b, 0x28, 0xff}, {0x5b, 0x84, 0xe8, 0xff}, {0xc8, 0x5a, 0xb0, 0xff}, {0x8c, 0x98, 0xa4, 0xff}}
	return shades[min(i, len(shades)-1)]
}

const grey = 4

func faint(c color.NRGBA) color.NRGBA {
	c.A = 0x40
	return c
}

// Axis names a scale.
type Axis struct {
	Label string
	// Percent shows 0.25 as 25%.
	Percent bool
}

func (a Axis) apply(axis *plot.Axis) {
	axis.Label.Text = a.Label
	axis.Tick.Marker = plot.TickerFunc(func(low, high float64) (ticks []plot.Tick) {
		step := roundStep((high - low) / 6)
		for n := math.Ceil(low / step); n*step <= high+step/1e6; n++ {
			label := strconv.FormatFloat(n*step+0, 'g', 6, 64)
			if a.Percent {
				label = strconv.FormatFloat(100*n*step+0, 'g', 6, 64) + "%"
			}
			ticks = append(ticks, plot.Tick{Value: min(n*step, high), Label: label})
		}
		return ticks
	})
}

// roundStep returns the next of 1, 2, 5, 10, 20 and so on.
func roundStep(least float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(least)))
	for _, times := range []float64{1, 2, 5} {
		if times*unit >= least {
			return times * unit
		}
	}
	return 10 * unit
}

// Series is one line. Low and High, if given, are a band around it.
type Series struct {
	Name            string
	X, Y, Low, High []float64
	// Guide draws it dashed and grey.
	Guide bool
}

// Lines is a line chart whose vertical scale starts at 0.
type Lines struct {
	X, Y   Axis
	Series []Series
}

func points(x, y []float64) plotter.XYs {
	xys := make(plotter.XYs, len(x))
	for i := range xys {
		xys[i] = plotter.XY{X: x[i], Y: y[i]}
	}
	return xys
}

func (c Lines) draw(p *plot.Plot) (vg.Length, error) {
	c.X.apply(&p.X)
	c.Y.apply(&p.Y)
	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: faint(shade(grey)), Width: 1}})
	for i, s := range c.Series {
		if s.Low != nil {
			upper := points(s.X, s.High)
			slices.Reverse(upper)
			band, err := plotter.NewPolygon(append(points(s.X, s.Low), upper...))
			if err != nil {
				return 0, err
			}
			band.Color, band.Width = faint(shade(i)), 0
			p.Add(band)
		}
		line, err := plotter.NewLine(points(s.X, s.Y))
		if err != nil {
			return 0, err
		}
		if line.Color, line.Width = shade(i), 2.5; s.Guide {
			line.Color, line.Width, line.Dashes = shade(grey), 1.5, []vg.Length{5, 4}
		}
		p.Add(line)
		p.Legend.Add(s.Name, line)
	}
	p.Y.Min = 0
	return 280, nil
}
