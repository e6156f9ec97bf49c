package configs_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"clsim/configs"
	"clsim/host"
	"clsim/sim"
)

// wrongValues are those that no key of the type can have.
func wrongValues(t reflect.Type) []string {
	switch {
	case t == reflect.TypeFor[sim.Time]():
		return []string{"-1ns", "1000s", "word"}
	case t.Kind() == reflect.String:
		return []string{"[a]"}
	case t.Kind() == reflect.Float64:
		return []string{"-1", "4e18", "nan"}
	case t.Kind() == reflect.Int || t.Kind() == reflect.Int64:
		return []string{"-1", "4611686018427387904", "1.5"}
	}
	return []string{"2"}
}

// Each key is removed, and made zero, negative, huge and of the wrong type. Whatever loads must also run.
func TestEveryKeyRefusesAWrongValueAndRunsWithAnyThatItTakes(t *testing.T) {
	program, err := host.Build(host.Source{Files: []host.File{{Name: "k.cl", Text: `
		kernel void k(global float *x, global int *n) {
			local float shared[16];
			shared[get_local_id(0)] = x[get_global_id(0)];
			barrier(CLK_LOCAL_MEM_FENCE);
			x[get_global_id(0)] = sqrt(shared[15 - get_local_id(0)]);
			atomic_inc(n);
		}`}}})
	if err != nil {
		t.Fatal(err)
	}
	tried := map[string]bool{}
	for _, preset := range []string{"r7-m260", "i7-4510u", "de5net"} {
		base, err := configs.Load(preset)
		if err != nil {
			t.Fatal(err)
		}
		keys := configs.EveryKey(base)
		for _, key := range slices.Backward(slices.Sorted(maps.Keys(keys))) {
			kind := key
			if steps := strings.SplitN(key, ".", 3); steps[0] != "devices" {
				kind = steps[0] + steps[2]
			}
			if tried[kind] {
				continue
			}
			tried[kind] = true
			wrong := wrongValues(keys[key])
			for _, value := range append([]string{"null", "0"}, wrong...) {
				hw, err := configs.Load(preset, configs.Setting{Key: key, Value: value})
				switch {
				case err != nil && !strings.Contains(err.Error(), "--set hardware."+key) && (value != "null" || !strings.HasPrefix(err.Error(), "preset ")):
					t.Errorf("%s with %s=%s: the error does not say where: %v", preset, key, value, err)
				case err == nil && slices.Contains(wrong, value):
					t.Errorf("%s takes %s=%s", preset, key, value)
				case err == nil && !reflect.DeepEqual(hw, base):
					if count, err := countItems(t, hw, program); count != 32 && (err == nil || !strings.Contains(err.Error(), "local memory")) {
						t.Errorf("%s with %s=%s runs %d of 32 work-items: %v", preset, key, value, count, err)
					}
				}
			}
		}
	}
	if len(tried) < 250 {
		t.Errorf("only %d keys were tried", len(tried))
	}
}

func countItems(t *testing.T, hw *configs.Hardware, program *host.Program) (byte, error) {
	t.Helper()
	m, err := host.NewMachine(hw, host.Options{})
	if err != nil {
		return 0, err
	}
	x, _ := m.NewBuffer("x", 128)
	n, _ := m.NewBuffer("n", 4)
	q, err := m.NewQueue("")
	if err == nil {
		_, err = q.Enqueue(host.Launch{Kernel: program.Kernels()[0], Global: []int{32}, Local: []int{16}, Args: []host.Arg{x, n}})
	}
	if err == nil {
		err = m.Finish(t.Context())
	}
	return n.Bytes()[0], err
}
