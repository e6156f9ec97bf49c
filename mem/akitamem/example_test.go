package akitamem_test

import (
	"context"
	"fmt"
	"log"

	protocol "github.com/sarchlab/akita/v3/mem/mem"
	akita "github.com/sarchlab/akita/v3/sim"

	"clsim/configs"
	"clsim/host"
	"clsim/mem/akitamem"
	"clsim/workloads"
)

// oneAtATime is a memory that answers one request in each of its cycles.
type oneAtATime struct {
	*akita.TickingComponent
	top    akita.Port
	served int
}

func newOneAtATime(engine akita.Engine, clock akita.Freq) *oneAtATime {
	m := &oneAtATime{}
	m.TickingComponent = akita.NewTickingComponent("Mine", engine, clock, m)
	m.top = akita.NewLimitNumMsgPort(m, 4, "Mine.Top")
	return m
}

func (m *oneAtATime) Tick(now akita.VTimeInSec) bool {
	var answer akita.Msg
	switch r := m.top.Retrieve(now).(type) {
	case *protocol.ReadReq:
		answer = protocol.DataReadyRspBuilder{}.WithSendTime(now).WithSrc(m.top).WithDst(r.Src).WithRspTo(r.ID).Build()
	case *protocol.WriteReq:
		answer = protocol.WriteDoneRspBuilder{}.WithSendTime(now).WithSrc(m.top).WithDst(r.Src).WithRspTo(r.ID).Build()
	default:
		return false
	}
	m.served++
	return m.top.Send(answer) == nil
}

// A built-in workload runs on a GPU whose DRAM has been replaced by a component of one's own.
func Example() {
	hardware, err := configs.Load("r7-m260")
	if err != nil {
		log.Fatal(err)
	}
	workload, err := workloads.Load("pipeline", configs.Setting{Key: "params.items", Value: "4096"})
	if err != nil {
		log.Fatal(err)
	}
	var mine *oneAtATime
	mount := akitamem.Mount(func(engine akita.Engine) akita.Port {
		mine = newOneAtATime(engine, 10*akita.MHz)
		return mine.top
	})
	outcome, err := workloads.Run(context.Background(), workload, hardware, host.Options{Mounts: map[string]host.Mount{"main": mount}})
	if err != nil {
		log.Fatal(err)
	}
	summary := outcome.Result.Summary
	fmt.Println(summary.Status)
	fmt.Println("it read the input's lines of 64 bytes:", mine.served >= 4096*4/64)
	fmt.Println("the run waited 100 ns for each:", summary.Seconds >= float64(mine.served)*100e-9)
	// Output:
	// ok
	// it read the input's lines of 64 bytes: true
	// the run waited 100 ns for each: true
}
