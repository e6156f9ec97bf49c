package host

import (
	"fmt"

	"clsim/arch/gpu"
	"clsim/configs"
	"clsim/internal/device"
	"clsim/mem"
	"clsim/sim"
)

// A processor is a device as the host sees it.
type processor struct {
	name        string
	clock       sim.Hz
	units       int
	concurrency int // how many launches it runs at once
	build       func(ports []mem.Port) device.Device

	caches []int // on its way to memory, as indices into the hardware's
	memory int

	domain      *sim.Domain
	model       device.Device
	commands    *sim.Link[*Event]
	completions *sim.Link[completion]
	last        *Event
}

func (p *processor) seconds(span sim.Cycle) float64 { return float64(span) / float64(p.clock) }

// newProcessor is the one place that knows each type of device.
func newProcessor(d configs.Device) (*processor, error) {
	p := &processor{name: d.Name}
	switch params := d.Params.(type) {
	case *gpu.Params:
		p.clock, p.units, p.concurrency = params.Clock, params.ComputeUnits, params.ConcurrentKernels
		p.build = func(ports []mem.Port) device.Device { return gpu.New(*params, p.domain, ports) }
	default:
		return nil, fmt.Errorf("there is no model of type %q", d.Type)
	}
	return p, d.Params.Check()
}
