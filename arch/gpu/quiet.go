package gpu

import (
	"fmt"
	"slices"

	"clsim/internal/device"
	"clsim/internal/opencl/exec"
	"clsim/internal/opencl/ir"
)

func (g *gpu) Quiet() bool {
	if len(g.dispatcher.wakes) > 0 {
		return false
	}
	if len(g.running) == 0 {
		return true
	}
	now, moves := g.engine.Now(), g.dispatcher.moves
	for _, l := range g.running {
		g.watchdog.Count(l.Launch, now)
	}
	return g.watchdog.Still(g.running[0].Call.Memory, moves, now) && device.AllStuck(g.groups, &g.dispatcher.moves)
}

func (g *gpu) groups(yield func(*exec.Group) bool) {
	for _, l := range g.running {
		for _, resident := range l.resident {
			if !yield(resident.exec) {
				return
			}
		}
	}
}

func (g *gpu) Describe() []device.State {
	g.archive.Post()
	var states []device.State
	for _, l := range g.running {
		state := device.State{Launch: l.Launch, Resident: int64(len(l.resident)), Unstarted: l.Stats.Groups - l.started}
		if state.Unstarted > 0 {
			state.Obstacle = l.obstacle()
		}
		for _, resident := range l.resident {
			for i := range resident.waves {
				w := &resident.waves[i]
				if w.phase == queueing {
					w.accountQueueing(g.engine.Now())
				}
				if w.phase != ended {
					wait := w.describe()
					wait.Wavefronts = 1
					state.Add(wait)
				}
			}
		}
		l.report()
		states = append(states, state)
	}
	obstacle := fmt.Sprintf("the device runs at most %d kernels at a time", g.p.ConcurrentKernels)
	if g.p.ConcurrentKernels == 1 {
		obstacle = "the device runs one kernel at a time"
	}
	for _, l := range g.waiting {
		states = append(states, device.State{Launch: l.Launch, Unstarted: l.Stats.Groups, Obstacle: obstacle})
	}
	return states
}

var resourceNames = [...]string{"wavefront slots", "a work-group slot", "registers", "local memory", "a barrier"}

func (l *launch) obstacle() string {
	if !l.wantsGroup() {
		return fmt.Sprintf("max_groups is %d", l.MaxGroups)
	}
	var short [len(resourceNames)]int
	for i := range l.gpu.units {
		lack := l.gpu.units[i].lacks(&l.need)
		if lack < 0 {
			return "the dispatcher has not got to them yet"
		}
		short[lack]++
	}
	return "no compute unit has " + resourceNames[slices.Index(short[:], slices.Max(short[:]))] + " free"
}

func (w *wave) describe() device.Wait {
	if call, handle := w.exec.BlockedAt(); call != nil {
		reason := pipeReason(ir.PipeCall(call.Imm) == ir.PipeRead)
		return device.Wait{Reason: reason, Pos: call.Pos, Pipe: w.launch.Pipes[handle].Pipe, Packets: 1}
	}
	if f := w.blame(); f != nil {
		return device.Wait{Reason: pipeReason(f.empty), Pos: f.pos, Pipe: f.end.Pipe, Packets: f.packets}
	}
	if place, spinning := w.exec.Spinning(); spinning {
		return device.Wait{Reason: device.Spinning, Pos: place}
	}
	switch {
	case w.plan == nil:
		return device.Wait{Pos: w.launch.Call.Kernel.Pos}
	case w.phase == atBarrier:
		return device.Wait{Reason: device.AtBarrier, Pos: w.plan.segment.At.Pos}
	}
	return device.Wait{Pos: place(w.plan.segment)}
}

func pipeReason(empty bool) device.Reason {
	if empty {
		return device.PipeEmpty
	}
	return device.PipeFull
}

// blame gives the failed pipe call that holds the wavefront up, its own or its work-group's.
func (w *wave) blame() *failure {
	f := &w.failure
	if leader := &w.group.waves[0]; leader.failure.end != nil && leader.call.Scope >= ir.ScopeGroup {
		f = &leader.failure
	}
	if f.end == nil || w.launch.Call.Memory.Watching() && f.at < w.gpu.watchdog.Since {
		return nil
	}
	return f
}

func place(s *exec.Segment) ir.Pos {
	if s.At != nil {
		return s.At.Pos
	}
	return s.Block.Pos
}
