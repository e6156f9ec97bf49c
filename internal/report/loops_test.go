package report

import (
	"fmt"
	"strings"
	"testing"

	"clsim/host"
)

func TestAnFPGAsPageHasLoopsFIFOsAndBlocksAndFoldsArrays(t *testing.T) {
	filter := launch("filter", 0, 1000)
	filter.DeviceType, filter.Kernel, filter.Global = "fpga", "filter", []int{1}
	filter.Loops = []host.Loop{{
		File: "src/k.cl", Line: 7, Interval: 8, Cause: "data", Dependence: "a float add at line 9", Depth: 20,
		Iterations: 100, BusyCycles: 1000, StallCycles: 200,
	}}
	r := &host.Result{
		Summary:  host.Summary{Cycles: 1000, ClockHz: 250e6, Seconds: 4e-6},
		Launches: []host.LaunchResult{filter},
		Pipes: map[string]host.PipeResult{"in": {
			Packets: 512, PeakFill: 40, MeanFill: 12.5, FullCycles: 750, PipeCounters: host.PipeCounters{Read: 100},
			FIFO: &host.FIFOResult{WriterStallCycles: 700, ReaderStallCycles: 10, Block: "m20k", Blocks: 1},
		}},
		RAM: []host.RAMResult{{Block: "m20k", Available: 100, FIFOs: 1, Kernels: 4}},
	}
	for i := range 256 {
		cell := launch(fmt.Sprintf("cell[%d][%d]", i/16, i%16), 0, 1000)
		cell.DeviceType, cell.Kernel, cell.Autorun, cell.Measured = "fpga", cell.Name, true, false
		cell.Loops = []host.Loop{{File: "k.cl", Line: 30, Interval: 1, Cause: "none", Depth: 5, Iterations: 10, BusyCycles: 20, StallCycles: 10}}
		r.Launches = append(r.Launches, cell)
		r.Pipes[fmt.Sprintf("link[%d]", i)] = host.PipeResult{
			Packets: 4, PeakFill: int64(i % 4), PipeCounters: host.PipeCounters{Read: 10}, FIFO: &host.FIFOResult{Block: "mlab", Blocks: 2},
		}
	}
	page := Text("w", "board", r)
	hasRows(t, page,
		"1,000 cycles at 250 MHz = 4 µs", "The FPGA's clock is assumed: synthesis sets it for each design.",
		"filter|0|1,000|1|4", "cell ×256 +|0|1,000|-|-",
		"filter|k.cl:7|8|data|20|100|20.0%", "k.cl:7: a float add at line 9", "cell|k.cl:30|1|-|5|2,560|50.0%",
		"in|512|100|12.5|40|75.0%|0%|70.0%|1.0%|1 m20k", "link ×256|4|2,560|0.0|3|0%|0%|0%|0%|512 mlab",
		"m20k|1|4|100|5.0%")
	if strings.Contains(strings.ToLower(page), "wavefront") || strings.Count(page, "\n") > 30 {
		t.Errorf("the page speaks of wavefronts, or is long:\n%s", page)
	}
}
