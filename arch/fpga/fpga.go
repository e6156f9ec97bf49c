// Package fpga times kernels as pipelines.
package fpga

import (
	"errors"

	"clsim/internal/device"
	"clsim/mem"
	"clsim/sim"
)

type fpga struct{}

// New builds an FPGA. Its load and store units use direct, or a cache of their own from cached.
func New(Params, *sim.Domain, mem.Port, func() mem.Port) device.Device { return fpga{} }

func (fpga) Admit(*device.Launch) error { return errors.New("the FPGA model runs no kernels yet") }
func (fpga) Start(*device.Launch)       {}
func (fpga) Quiet() bool                { return true }
func (fpga) Describe() []device.State   { return nil }
