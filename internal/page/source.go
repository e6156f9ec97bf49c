package page

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"clsim/internal/human"
)

// A Source is a file of kernels and what the measured launches spent on its lines.
type Source struct {
	Name  string
	Text  string // empty if only the compiled code is known
	Lines []Line // in any order; those with the same number are summed
}

// A Line is the counters of one line of source.
type Line struct {
	Number       int // from 1
	Cycles       int64
	Instructions int64
	ReadMisses   []int64 // for each of the result's Totals.Caches
	DRAMBytes    int64
}

// around is how many lines are shown around one that ran, in a file longer than wholeFile.
const around, wholeFile = 6, 150

func (r *run) source(sources []Source) section {
	var cycles int64
	for _, file := range sources {
		for _, line := range file.Lines {
			cycles += line.Cycles
		}
	}
	s := section{Title: "Source", Note: "Cycles are summed over wavefronts. Misses are of reads."}
	for _, file := range sources {
		s.Tables = append(s.Tables, r.listing(file, cycles))
	}
	return s
}

func (r *run) listing(file Source, cycles int64) table {
	t := table{Caption: file.Name, Head: []string{"Line", "", "Share", "Cycles", "Instructions"}, TextColumns: 2, Code: true}
	for _, c := range r.Totals.Caches {
		t.Head = append(t.Head, c.Name+" misses")
	}
	t.Head = append(t.Head, "DRAM")

	var text []string
	for line := range strings.Lines(file.Text) {
		text = append(text, strings.TrimRight(line, "\r\n"))
	}
	sums := map[int]Line{}
	var shown []int
	for _, line := range file.Lines {
		sums[line.Number] = sums[line.Number].plus(line, len(r.Totals.Caches))
		shown = append(shown, line.Number)
	}
	for n := 1; n <= len(text); n++ {
		near := len(text) <= wholeFile
		for other := n - around; other <= n+around && !near; other++ {
			_, near = sums[other]
		}
		if near {
			shown = append(shown, n)
		}
	}
	slices.Sort(shown)
	shown = slices.Compact(shown)
	for i, n := range shown {
		if i > 0 && n > shown[i-1]+1 && n <= len(text) {
			t.Rows = append(t.Rows, row{Dim: true, Cells: []string{"", fmt.Sprintf("(%s that did not run)", human.Count(n-shown[i-1]-1, "line"))}})
		}
		next := row{Cells: []string{strconv.Itoa(n), ""}}
		if n >= 1 && n <= len(text) {
			next.Cells[1] = text[n-1]
		}
		if line, ran := sums[n]; ran {
			next.Bar = int(math.Ceil(100 * fraction(line.Cycles, cycles)))
			next.Cells = append(next.Cells, percent(line.Cycles, cycles), human.Int(line.Cycles), human.Int(line.Instructions))
			for _, misses := range line.ReadMisses {
				next.Cells = append(next.Cells, unlessZero(misses, human.Int))
			}
			next.Cells = append(next.Cells, unlessZero(line.DRAMBytes, human.Bytes))
		}
		t.Rows = append(t.Rows, next)
	}
	return t
}

func (l Line) plus(more Line, caches int) Line {
	if l.ReadMisses == nil {
		l.ReadMisses = make([]int64, caches)
	}
	for i := range min(caches, len(more.ReadMisses)) {
		l.ReadMisses[i] += more.ReadMisses[i]
	}
	l.Cycles, l.Instructions, l.DRAMBytes = l.Cycles+more.Cycles, l.Instructions+more.Instructions, l.DRAMBytes+more.DRAMBytes
	return l
}

func unlessZero(n int64, format func(int64) string) string {
	if n == 0 {
		return ""
	}
	return format(n)
}
