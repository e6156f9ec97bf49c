package dram

import (
	"errors"
	"math"
	"testing"

	"clsim/internal/param"
	"clsim/sim"
)

func TestAnImpossibleParameterIsNamed(t *testing.T) {
	for _, c := range []struct {
		key    string
		change func(*Params)
	}{
		{"size", func(p *Params) { p.Size = 0 }},
		{"channels", func(p *Params) { p.Channels = 0 }},
		{"channels", func(p *Params) { p.Channels = 1 << 30 }},
		{"latency", func(p *Params) { p.Latency = -1 }},
		{"clock", func(p *Params) { p.Clock = 0 }},
		{"clock", func(p *Params) { p.Clock = sim.Hz(math.NaN()) }},
		{"bank_groups", func(p *Params) { p.BankGroups = 3 }},
		{"banks_per_group", func(p *Params) { p.BanksPerGroup = 32 }},
		{"row_size", func(p *Params) { p.RowSize = 3000 }},
		{"burst_bytes", func(p *Params) { p.BurstBytes = 256 }},
		{"burst_cycles", func(p *Params) { p.BurstCycles = 0 }},
		{"interleave", func(p *Params) { p.Interleave = 32 }},
		{"group_interleave", func(p *Params) { p.GroupInterleave = 2 * p.RowSize }},
		{"timing.rcd", func(p *Params) { p.Timing.RCD = sim.Second }},
		{"timing.ccd_l", func(p *Params) { p.Timing.CCDL = 3 }},
		{"timing.refi", func(p *Params) { p.Timing.REFI = p.Timing.RFC }},
		{"read_queue", func(p *Params) { p.ReadQueue = 0 }},
		{"write_queue", func(p *Params) { p.WriteQueue = 1 << 20 }},
		{"bank_queue", func(p *Params) { p.BankQueue = 0 }},
	} {
		p := standard(t, "ddr4")
		c.change(&p)
		var problem *param.Error
		if err := p.Check(); !errors.As(err, &problem) || problem.Key != c.key {
			t.Errorf("got %v, want a problem with %s", err, c.key)
		}
	}
}

func TestOnlyListedStandardsExist(t *testing.T) {
	for _, name := range []string{"", "ddr5", "../standards/ddr3", "ddr3.yaml"} {
		if _, ok := Standard(name); ok {
			t.Errorf("found %q", name)
		}
	}
}
