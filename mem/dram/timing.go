package dram

import (
	"math"

	"clsim/mem"
	"clsim/sim"
)

// never is later than any cycle, and stays so when a delay is added.
const never sim.Cycle = math.MaxInt64 / 2

// A direction is the way that data crosses the bus.
type direction uint8

const (
	read direction = iota
	write
)

// timing is Timing in cycles, as distances from one command to the next.
type timing struct {
	toData      sim.Cycle    // read to the end of its data
	toColumn    [2]sim.Cycle // activate to read or write
	toPrecharge [2]sim.Cycle // read or write to precharge
	// turn is from a read or write to the opposite command, and turnGroup the same within a group.
	turn, turnGroup [2]sim.Cycle
	ccdS, ccdL      sim.Cycle
	rrdS, rrdL, faw sim.Cycle
	rp, ras         sim.Cycle
	rfc, refi       sim.Cycle
}

func newTiming(p *Params) timing {
	period := p.Clock.Period()
	// A hundredth of a cycle is forgiven, since neither the period nor a quoted time is exact.
	cycles := func(t sim.Time) sim.Cycle { return sim.Cycle((t + period - period/100) / period) }
	t := &p.Timing
	readEnd, writeEnd := cycles(t.CL)+p.BurstCycles, cycles(t.CWL)+p.BurstCycles
	readToWrite := readEnd + 1 - cycles(t.CWL) // the bus rests for a cycle as it turns round
	c := timing{
		toData:      readEnd,
		toColumn:    [2]sim.Cycle{cycles(t.RCD), cycles(t.RCDWrite)},
		toPrecharge: [2]sim.Cycle{cycles(t.RTP), writeEnd + cycles(t.WR)},
		turn:        [2]sim.Cycle{readToWrite, writeEnd + cycles(t.WTRS)},
		turnGroup:   [2]sim.Cycle{readToWrite, writeEnd + cycles(t.WTRL)},
		ccdS:        max(t.CCDS, p.BurstCycles),
		ccdL:        max(t.CCDL, p.BurstCycles),
		rrdS:        cycles(t.RRDS),
		rrdL:        cycles(t.RRDL),
		faw:         cycles(t.FAW),
		rp:          cycles(t.RP),
		ras:         cycles(t.RAS),
		rfc:         cycles(t.RFC),
		refi:        never,
	}
	if p.Refresh {
		c.refi = cycles(t.REFI)
	}
	return c
}

// leastRefreshInterval leaves time to finish a request, close its row, refresh, and start another.
func (t *timing) leastRefreshInterval() sim.Cycle {
	finish := mem.BlockBytes/mem.WordBytes*t.ccdL + max(t.turn[read], t.turn[write], t.turnGroup[write])
	closing := max(t.ras, t.toPrecharge[read], t.toPrecharge[write]) + t.rp
	opening := max(t.faw, t.rrdS, t.rrdL) + max(t.toColumn[read], t.toColumn[write])
	return finish + closing + t.rfc + opening
}
