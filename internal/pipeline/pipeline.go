// Package pipeline schedules a kernel as an FPGA compiler would.
package pipeline
