//go:build linux

package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
)

// A row is a job and what it took.
type row struct {
	job
	cost
	peer float64 // Oclgrind's seconds
}

func (r row) name() string {
	return strings.Join(append([]string{strings.TrimSuffix(filepath.Base(r.workload), ".yaml")}, r.params...), " ")
}

func (r row) ratio() float64 { return r.peer / r.seconds }

func comparison(rows []row) string {
	text := "| On `h100` | Oclgrind, s | clsim, s | Ratio | M instructions/s | Peak, MiB | Buffers, MiB |\n|---|--:|--:|--:|--:|--:|--:|\n"
	for _, r := range rows {
		note := ""
		if r.peer < leastSeconds || r.peer > mostSeconds {
			note = " (out of range)"
		}
		text += fmt.Sprintf("| `%s` | %.1f%s | %.3f | %.1f | %.1f | %.0f | %.0f |\n",
			r.name(), r.peer, note, r.seconds, r.ratio(), r.instructions/r.seconds/1e6, r.peakMiB, r.buffersMiB)
	}
	return text
}

func alone(rows []row) string {
	text := "| Workload | Machine | clsim, s | M instructions/s | M cycles/s | Peak, MiB | Buffers, MiB |\n|---|---|--:|--:|--:|--:|--:|\n"
	for _, r := range rows {
		text += fmt.Sprintf("| `%s` | `%s` | %.3f | %.1f | %.2f | %.0f | %.0f |\n",
			r.name(), r.hardware, r.seconds, r.instructions/r.seconds/1e6, r.cycles/r.seconds/1e6, r.peakMiB, r.buffersMiB)
	}
	return text
}

// targets takes the rows of kernels and of others, and Oclgrind's seconds for the yardstick.
func targets(compared, rest []row, yardstick float64) string {
	product, least, overhead := 1.0, math.Inf(1), 0.0
	for _, r := range compared {
		product, least, overhead = product*r.ratio(), min(least, r.ratio()), max(overhead, r.overheadMiB())
	}
	for _, r := range rest {
		overhead = max(overhead, r.overheadMiB())
	}
	text := "| Figure | Measured | Target | Met |\n|---|--:|---|---|\n"
	add := func(figure string, value float64, bound string, target float64) {
		met := "**no**"
		if bound == "at least" && value >= target || bound == "at most" && value <= target {
			met = "yes"
		}
		text += fmt.Sprintf("| %s | %.2f | %s %g | %s |\n", figure, value, bound, target, met)
	}
	add("Geometric mean of the ratios", math.Pow(product, 1/float64(len(compared))), "at least", 50)
	add("Least ratio", least, "at least", 20)
	add("The 16 MiB ring's time over Oclgrind's for `fir items=262144`", rest[wideRing].seconds/yardstick, "at most", 2)
	add("The 256 KiB ring's time over the 16 MiB ring's", rest[narrowRing].seconds/rest[wideRing].seconds, "at most", 2)
	add("`fir-chain` on the FPGA, M cycles/s", rest[firChain].cycles/rest[firChain].seconds/1e6, "at least", 5)
	add("The time of `stream` for ten times the packets", rest[longStream].seconds/rest[shortStream].seconds, "at most", 11)
	add("The time of `saxpy` for ten times the items", rest[longSaxpy].seconds/rest[shortSaxpy].seconds, "at most", 11)
	add("Most memory beyond the buffers, MiB", overhead, "at most", 200)
	add("A trivial run, `dispatch`, ms", rest[trivial].seconds*1000, "at most", 100)
	return text
}

// replaceFigures puts text between a page's two marks.
func replaceFigures(page, text string) (string, error) {
	const start, end = "<!-- figures -->\n", "<!-- end -->"
	before, rest, _ := strings.Cut(page, start)
	_, after, ok := strings.Cut(rest, end)
	if !ok {
		return "", fmt.Errorf("%s lacks the line %q, or %q after it", pagePath, strings.TrimSpace(start), end)
	}
	return before + start + text + end + after, nil
}
