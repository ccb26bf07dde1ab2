package main

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
)

func printHeading(out io.Writer) {
	fmt.Fprintln(out, "| Stack | Tool | Step | Wall s | Critical path s | CPU s | Peak MiB | Requests |")
	fmt.Fprintln(out, "|---|---|---|--:|--:|--:|--:|--:|")
}

func printRows(out io.Writer, rows []row) {
	orDash := func(value int) string {
		if value == 0 {
			return "–"
		}
		return fmt.Sprint(value)
	}
	for _, r := range rows {
		fmt.Fprintf(out, "| %s | %s | %s | %.2f | %s | %.2f | %s | %d |\n", r.stack, r.tool, r.step,
			r.wall.Seconds(), orDash(int(r.criticalPath.Seconds())), r.cpu.Seconds(), orDash(r.peakBytes>>20), r.requests)
	}
}

// drawChart draws the install times of the stacks that both tools ran.
func drawChart(all []row) string {
	rows := slices.DeleteFunc(slices.Clone(all), func(r row) bool {
		return r.step != "install" || !slices.ContainsFunc(all, func(other row) bool { return other.stack == r.stack && other.tool != r.tool })
	})
	const width, left, barSpace, rowHeight = 720, 230, 420.0, 24
	longest := 1.0
	for _, r := range rows {
		longest = max(longest, r.wall.Seconds())
	}
	var body strings.Builder
	y := 28
	for i, r := range rows {
		y += rowHeight
		if i == 0 || rows[i-1].stack != r.stack {
			y += 10
			fmt.Fprintf(&body, `<text x="16" y="%d" font-weight="600">%s</text>`+"\n", y, html.EscapeString(r.stack))
		}
		fill, length := "#9aa4b2", r.wall.Seconds()/longest*barSpace
		if r.tool == provision.name {
			fill = "#1a73e8"
		}
		fmt.Fprintf(&body, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left-8, y, html.EscapeString(r.tool))
		fmt.Fprintf(&body, `<rect x="%d" y="%d" width="%.1f" height="16" rx="2" fill="%s"/>`, left, y-13, length, fill)
		fmt.Fprintf(&body, `<text x="%.1f" y="%d">%.1f s</text>`+"\n", left+length+6, y, r.wall.Seconds())
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="28" font-size="15" font-weight="600">Install time on the emulator, where every change takes 2 s</text>
%s</svg>
`, width, y+20, body.String())
}
