package configs_test

import (
	"fmt"
	"log"

	"clsim/arch/gpu"
	"clsim/configs"
)

// A preset with one key changed. Each model's parameters are a struct of its own package.
func ExampleLoad() {
	hw, err := configs.Load("r9nano", configs.Setting{Key: "caches.l2.size", Value: "4096K"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(hw.Devices[0].Params.(*gpu.Params).ComputeUnits, "compute units")
	for _, c := range hw.Caches {
		fmt.Println(c.Name, c.Params.Size, "->", c.Next)
	}
	// Output:
	// 64 compute units
	// l1 16384 -> l2
	// l2 4194304 -> main
}

func ExampleHardware_Has() {
	hw, err := configs.Load("i7-4510u")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(hw.Has("devices.cpu.cores"), hw.Has("devices.gpu.compute_units"))
	// Output: true false
}
