package gpu

import (
	"cmp"
	"slices"

	"clsim/internal/lower"
	"clsim/internal/opencl/exec"
	"clsim/internal/opencl/ir"
	"clsim/sim"
)

// simd is what follows from the width that a kernel is compiled for.
type simd struct {
	width   int                    // work-items in a wavefront
	lanes   int                    // that it takes up: more, if the hardware has none so narrow
	address sim.Time               // to coalesce one operation's addresses
	hold    [lower.Memory]sim.Time // of its unit by an operation of each class
	unit    [lower.Memory]int      // which one that is
}

func (p *Params) narrowest() int { return cmp.Or(p.MinWavefrontSize, p.WavefrontSize) }

// most is the registers that each of a wavefront's lanes can have.
func (r Registers) most(lanes int) int {
	if r.PerWavefront == 0 {
		return r.PerItem
	}
	return min(r.PerItem, r.PerWavefront/lanes)
}

// compile takes the widest wavefront whose work-items have the registers that they need.
func (p *Params) compile(k *ir.Kernel) (program *exec.Program, lowered *lower.Kernel, width int, err error) {
	for width = p.WavefrontSize; ; width /= 2 {
		if program, err = exec.Decode(k, width, p.LocalMemory.Banks); err != nil {
			return nil, nil, 0, err
		}
		lowered = lower.Lower(program, p.target(width))
		if width <= p.narrowest() || lowered.Registers <= p.Registers.most(width) {
			return program, lowered, width, nil
		}
	}
}

func (g *gpu) newSIMD(width int) simd {
	s := simd{width: width, lanes: max(width, g.p.narrowest())}
	s.address = g.timing.span(float64(s.lanes) / float64(g.p.AddressLanes))
	operations := g.p.Operations.byClass()
	for class, op := range operations {
		if op.Unit != "" {
			s.hold[class] = g.timing.span(float64(s.lanes) / op.Lanes)
			s.unit[class] = slices.IndexFunc(operations[:], func(o Operation) bool { return o.Unit == op.Unit })
		}
	}
	return s
}
