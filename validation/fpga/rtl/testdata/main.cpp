#include "Vnetwork.h"
#include "verilated.h"

int main(int argc, char **argv) {
    Verilated::commandArgs(argc, argv);
    Vnetwork network;
    for (network.eval(); !Verilated::gotFinish(); network.eval()) network.clock = !network.clock;
}
