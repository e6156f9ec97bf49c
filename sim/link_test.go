package sim

import (
	"fmt"
	"testing"

	akita "github.com/sarchlab/akita/v3/sim"
)

// spy is an Akita hook that notes where it was called, and with which task.
type spy []string

func (s *spy) Func(ctx akita.HookCtx) {
	task, _ := ctx.Item.(Task)
	*s = append(*s, ctx.Pos.Name+task.What)
}

func TestMessagesArriveInOrderInTheReceiversNextCycle(t *testing.T) {
	e := NewEngine()
	fast, slow := e.NewDomain("Fast", 1e9), e.NewDomain("Slow", 2.5e8)
	var log []string
	link := NewLink("Words", fast, slow, func(word string) { log = append(log, fmt.Sprint(word, "@", slow.Now())) })
	link.Send("early")
	for cycle, word := range map[Cycle]string{5: "a", 6: "b", 8: "c", 9: "d"} {
		fast.Schedule(cycle, WakeFunc(func() { link.Send(word) }))
	}
	e.Run()
	expect(t, log, "early@0", "a@2", "b@2", "c@2", "d@3")
}

func TestAkitaHooksSeeMessagesAndTasks(t *testing.T) {
	e := NewEngine()
	host, gpu := e.NewDomain("Host", 1e9), e.NewDomain("Gpu", 1e9)
	link := NewLink("Commands", host, gpu, func(task Task) {
		gpu.StartTask(task)
		gpu.EndTask(task)
	})
	var seen spy
	host.GetPortByName("Commands").AcceptHook(&seen)
	gpu.GetPortByName("Commands").AcceptHook(&seen)
	gpu.AcceptHook(&seen)
	link.Send(Task{What: " fir"})
	e.Run()
	expect(t, seen, "Port Msg Send", "Port Msg Recv", "Port Msg Retrieve", "TaskStart fir", "TaskEnd fir")
}
