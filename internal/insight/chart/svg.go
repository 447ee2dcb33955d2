package chart

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	width       = 760
	legendWidth = 160
	margin      = 12
)

var (
	styleAttribute = regexp.MustCompile(`style="[^"]*"`)
	declaration    = regexp.MustCompile(`([a-z-]+):([^;"]+)`)
	label          = regexp.MustCompile(`>([^<>]+)</text>`)

	sans = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 12}
)

// SVG draws a chart as an element for an HTML page. The description is for screen readers.
func SVG(c Chart, description string) (string, error) {
	p := newPlot()
	height, err := c.draw(p)
	if err != nil {
		return "", err
	}
	image := vgsvg.New(width, height)
	area := draw.Crop(draw.New(image), 2, -margin, 2, -margin/2)
	if _, hasLegend := c.(Lines); hasLegend {
		area = draw.Crop(area, 0, -legendWidth, 0, 0)
		p.Legend.Top, p.Legend.Left, p.Legend.Padding = true, true, 6
		p.Legend.Draw(draw.Crop(draw.New(image), width-legendWidth, 0, 0, -margin))
		p.Legend = plot.NewLegend()
	}
	p.Draw(area)
	var file strings.Builder
	if _, err := image.WriteTo(&file); err != nil {
		return "", err
	}
	_, body, _ := strings.Cut(file.String(), "<g ")
	body = label.ReplaceAllStringFunc(body, pinWidth)
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %.0f" role="img" aria-label="%s" fill="currentColor"><g %s`,
		width, height, html.EscapeString(description), styleAttribute.ReplaceAllStringFunc(body, attributes)), nil
}

func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Legend.TextStyle.Font = sans
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans, sans
		axis.Color, axis.Tick.Color, axis.Tick.Length = shade(grey), shade(grey), 4
		axis.Label.Padding = vg.Points(6)
	}
	return p
}

// pinWidth holds a label to the room that it was given, on a device whose only font is wider.
func pinWidth(end string) string {
	face := font.DefaultCache.Lookup(sans, sans.Size)
	room := face.Width(html.UnescapeString(label.FindStringSubmatch(end)[1]))
	return fmt.Sprintf(` textLength="%.1f" lengthAdjust="spacingAndGlyphs"%s`, room, end)
}

// attributes turns a style into attributes, which a strict content security policy allows.
func attributes(style string) string {
	var list []string
	for _, d := range declaration.FindAllStringSubmatch(style, -1) {
		name, value := d[1], d[2]
		if name == "font-family" {
			value = "Liberation Sans, Arial, Helvetica, sans-serif" // all have the widths that the layout assumed
		}
		list = append(list, name+`="`+value+`"`)
	}
	return strings.Join(list, " ")
}
