package sweep

import (
	"testing"

	"clsim/internal/sweepdir"
	"clsim/internal/sweeptable"
)

func TestWhatAnAutorunKernelReadsAheadIsNotDelivered(t *testing.T) {
	const workload = "testdata/endless.yaml"
	dir := t.TempDir()
	spec := Spec{Workload: workload, Hardware: []string{"arria10"}, Vary: []string{"pipes.*.packets=1,256"}}
	if err := Run(t.Context(), spec, dir, Options{}); err != nil {
		t.Fatal(err)
	}
	table, err := sweeptable.Open(sweepdir.Dir(dir))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range table.Rows {
		if r.Delivered != 100 || r.Dropped != 0 {
			t.Errorf("depth %s delivered %d and dropped %d, want 100 and 0", r.Values[0].Text, r.Delivered, r.Dropped)
		}
	}

	tuning, err := Tune(t.Context(), Goal{Workload: workload, Hardware: "arria10", Within: 0.02}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := tuning.Pipes["mixed"].Packets; got != 0 {
		t.Errorf("tune gives a depth of %d where a rendezvous keeps up", got)
	}
}
