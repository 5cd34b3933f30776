// Moves AXI signals between their structs and the m_axi_* pins of any Verilated model.
#pragma once

#include <bit>
#include <cstring>

#include "verif/lockstep/edge/axi.h"

namespace d1::sim {

static_assert(std::endian::native == std::endian::little, "beats are copied as bytes");

template <typename Pins>
void DriveAxi(const lockstep::edge::AxiSlaveSignals& slave, Pins& pins) {
  pins.m_axi_awready_i = slave.aw_ready;
  pins.m_axi_wready_i = slave.w_ready;
  pins.m_axi_bvalid_i = slave.b_valid;
  pins.m_axi_bresp_i = static_cast<std::uint8_t>(slave.b_response);
  pins.m_axi_arready_i = slave.ar_ready;
  pins.m_axi_rvalid_i = slave.r_valid;
  if (!slave.r_valid) return;
  pins.m_axi_rlast_i = slave.r_last;
  pins.m_axi_rresp_i = static_cast<std::uint8_t>(slave.r_response);
  std::memcpy(static_cast<void*>(&pins.m_axi_rdata_i), slave.r_data.data(),
              sizeof pins.m_axi_rdata_i);
}

template <typename Pins>
void SampleAxi(const Pins& pins, lockstep::edge::AxiMasterSignals* master) {
  master->aw = {.valid = pins.m_axi_awvalid_o != 0,
                .address = pins.m_axi_awaddr_o,
                .beats = pins.m_axi_awlen_o + 1U,
                .beat_bytes = 1U << pins.m_axi_awsize_o,
                .burst = pins.m_axi_awburst_o};
  master->ar = {.valid = pins.m_axi_arvalid_o != 0,
                .address = pins.m_axi_araddr_o,
                .beats = pins.m_axi_arlen_o + 1U,
                .beat_bytes = 1U << pins.m_axi_arsize_o,
                .burst = pins.m_axi_arburst_o};
  master->b_ready = pins.m_axi_bready_o;
  master->r_ready = pins.m_axi_rready_o;
  master->w.valid = pins.m_axi_wvalid_o;
  if (!master->w.valid) return;
  master->w.last = pins.m_axi_wlast_o;
  master->w.strobes = pins.m_axi_wstrb_o;
  std::memcpy(master->w.data.data(), &pins.m_axi_wdata_o, sizeof pins.m_axi_wdata_o);
}

}  // namespace d1::sim
