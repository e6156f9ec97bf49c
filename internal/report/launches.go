package report

import (
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"

	"clsim/host"
	"clsim/internal/human"
	"clsim/sim"
)

// mostRows is how many launches are shown one by one.
const mostRows = 12

// A series is launches that share a row.
type series struct {
	name     string
	launches []*host.LaunchResult
}

// fold gives each launch a row if they are few, and otherwise each name, and then one to the rest.
func fold(launches []host.LaunchResult) []series {
	type key struct {
		name     string
		measured bool
	}
	var rows []series
	found := map[key]int{}
	for i := range launches {
		l := &launches[i]
		k := key{l.Name, l.Measured}
		if _, seen := found[k]; !seen && len(rows) >= mostRows {
			k.name = "(others)"
		}
		if _, seen := found[k]; !seen || len(launches) <= mostRows {
			found[k] = len(rows)
			rows = append(rows, series{name: k.name})
		}
		rows[found[k]].launches = append(rows[found[k]].launches, l)
	}
	return rows
}

func (s series) label() string {
	name := label(s.name, nameWidth)
	if len(s.launches) > 1 {
		name += " ×" + human.Int(len(s.launches))
	}
	if !s.launches[0].Measured {
		name += " *"
	}
	return name
}

func (s series) sum(of func(*host.LaunchResult) int64) (total int64) {
	for _, l := range s.launches {
		total += of(l)
	}
	return total
}

func cyclesOf(l *host.LaunchResult) int64 {
	if l.StartCycle == nil {
		return 0
	}
	return int64(*l.EndCycle - *l.StartCycle)
}

func launchTable(rows []series) string {
	var body []table.Row
	var note string
	for _, s := range rows {
		first := s.launches[0]
		if !first.Measured {
			note = "\n* not measured: left out of the totals"
		}
		if first.StartCycle == nil {
			body = append(body, table.Row{s.label(), "not started", none, none, none, none})
			continue
		}
		body = append(body, table.Row{
			s.label(), number(*first.StartCycle), number(s.sum(cyclesOf)),
			number(s.sum(func(l *host.LaunchResult) int64 { return l.WaveInstructions })), s.groups(), s.occupancy(),
		})
	}
	return render(table.Row{"Launch", "Start", "Cycles", "Instructions", "Groups", "Groups per unit"}, body) + note
}

func (s series) groups() string {
	all := s.sum(func(l *host.LaunchResult) int64 { return l.Groups })
	if done := s.sum(func(l *host.LaunchResult) int64 { return l.GroupsDone }); done < all {
		return number(done) + " of " + number(all)
	}
	return number(all)
}

func (s series) occupancy() string {
	first := s.launches[0]
	for _, l := range s.launches {
		if l.GroupsPerUnit != first.GroupsPerUnit || l.LimitedBy != first.LimitedBy {
			return "varies"
		}
	}
	return number(first.GroupsPerUnit) + " (" + strings.ReplaceAll(first.LimitedBy, "_", " ") + ")"
}

func waveTable(rows []series) string {
	var body []table.Row
	for _, s := range rows {
		var spent [5]sim.Cycle
		var all sim.Cycle
		for _, l := range s.launches {
			for i, c := range [...]sim.Cycle{l.Cycles.Issuing, l.Cycles.Memory, l.Cycles.PipeFull, l.Cycles.PipeEmpty, l.Cycles.Barrier} {
				spent[i] += c
				all += c
			}
		}
		if all > 0 {
			row := table.Row{s.label()}
			for _, part := range spent {
				row = append(row, share(part, all))
			}
			body = append(body, row)
		}
	}
	return render(table.Row{"Wavefront time", "Issuing", "Memory", "Pipe full", "Pipe empty", "Barrier"}, body)
}
