//go:build linux

package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"clsim/configs"
)

// ring compares the throughput of a producer and a consumer, by the size of the ring between them.
func (b bench) ring() error {
	sizes := []int{1, 4, 16, 64, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768}
	var measured, simulated []float64
	fmt.Println("| Ring, KiB | C, GB/s | Its range | clsim, GB/s | Error |\n|---:|---:|---:|---:|---:|")
	sum := 0.0
	for _, kib := range sizes {
		rates, err := b.nativeRing(kib)
		if err != nil {
			return err
		}
		model, err := b.simulatedRing(kib)
		if err != nil {
			return err
		}
		native := rates[len(rates)/2]
		measured, simulated = append(measured, native), append(simulated, model)
		miss := 100 * (model/native - 1)
		sum += math.Abs(miss)
		fmt.Printf("| %d | %.1f | %.1f to %.1f | %.1f | %+.0f%% |\n", kib, native, rates[0], rates[len(rates)-1], model, miss)
	}
	fmt.Printf("\nMean absolute error: %.0f%%\nKnee: %.0f KiB in C, %.0f KiB in clsim\n",
		sum/float64(len(sizes)), knee(sizes, measured), knee(sizes, simulated))
	return nil
}

// nativeRing gives the rates of five runs, in order.
func (b bench) nativeRing(kib int) ([]float64, error) {
	rates := make([]float64, 5)
	for i := range rates {
		cmd := exec.Command(b.program("ring"), strconv.Itoa(kib))
		cmd.Stderr = os.Stderr
		output, err := cmd.Output()
		if err == nil {
			rates[i], err = strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(rates)
	return rates, nil
}

func (b bench) simulatedRing(kib int) (float64, error) {
	const chunks = 2048
	w, err := load(folder+"/ring.yaml", fmt.Sprintf("kib=%d warm=%d chunks=%d", kib, kib, chunks))
	if err != nil {
		return 0, err
	}
	result, err := b.simulate(w, // the C is vectorised by hand, and not by PoCL
		configs.Setting{Key: "devices.cpu.compiler.vectorise", Value: "always"},
		configs.Setting{Key: "devices.cpu.compiler.forgets_at_barriers", Value: "false"},
		configs.Setting{Key: "devices.cpu.compiler.masks_branches", Value: "false"})
	if err != nil {
		return 0, err
	}
	return chunks * 1024 / result.Summary.Seconds / 1e9, nil
}

// knee is the last size at which the rate falls through half-way between the median and that of the
// largest ring, or NaN if it never does.
func knee(sizes []int, rates []float64) float64 {
	level := (slices.Sorted(slices.Values(rates))[len(rates)/2] + rates[len(rates)-1]) / 2
	for i := len(rates) - 2; i >= 0; i-- {
		if rates[i] > level && rates[i+1] <= level {
			part := (rates[i] - level) / (rates[i] - rates[i+1])
			return float64(sizes[i]) * math.Pow(float64(sizes[i+1])/float64(sizes[i]), part)
		}
	}
	return math.NaN()
}
