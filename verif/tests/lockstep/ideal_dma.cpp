#include "verif/tests/lockstep/ideal_dma.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "verif/golden/step.h"
#include "verif/tests/lockstep/ideal_lines.h"

namespace d1::test {

namespace dma_fault = golden::dma_fault;
using lockstep::CycleRecords;
using lockstep::MeshRecords;
using lockstep::Owner;

void IdealDma::Tick(CycleRecords& records) {
  records.mesh.to_node.credits = std::exchange(credits_, 0);
  if (actions_.empty() && !state_.dma_queue.empty()) Plan();
  if (!actions_.empty()) {
    actions_.front()(records);
    actions_.pop_front();
  }
}

void IdealDma::Plan() {
  if (!walk_) return PlanDescriptor();
  if (!walk_->Done()) return PlanPiece();
  const golden::Descriptor descriptor = std::exchange(walk_, std::nullopt)->descriptor();
  if (descriptor.signal != 0) {
    const std::uint32_t amount = descriptor.Amount();
    std::memcpy(buffer_.data(), &amount, sizeof amount);
    PlanAccess(/*writes=*/true, descriptor.signal, sizeof amount, dma_fault::kSignalFailed);
  }
}

// No test changes a list while it is being read.
void IdealDma::PlanDescriptor() {
  golden::DmaCommand& command = state_.dma_queue.front();
  if (command.descriptor) {
    walk_.emplace(*std::exchange(command.descriptor, std::nullopt));
    return;
  }
  if (command.list == 0) return PlanCompletion(0);
  if (const std::uint8_t reason = golden::DescriptorAddressRefusal(command.list, state_.config)) {
    return PlanCompletion(reason);
  }
  const auto descriptor =
      std::bit_cast<golden::Descriptor>(state_.sram.Load<golden::DescriptorWords>(command.list));
  PlanSramAccess(Owner::kDmaList, /*writes=*/false, command.list, sizeof descriptor);
  if (const std::uint8_t reason = golden::DescriptorRefusal(descriptor, state_.config)) {
    return PlanCompletion(reason);
  }
  command.list = descriptor.next;
  walk_.emplace(descriptor);
}

void IdealDma::PlanPiece() {
  if (const auto number = walk_->WantedIndex()) {
    const std::uint64_t address = walk_->descriptor().indices + 4 * *number;
    PlanSramAccess(Owner::kDmaList, /*writes=*/false, address, 4);
    if (!walk_->GiveIndex(state_.sram.Load<std::uint32_t>(address))) {
      PlanCompletion(dma_fault::kIndex);
    }
    return;
  }
  // Shorter than it need be, and at odd places.
  const golden::DmaSpan span = walk_->Span();
  const auto length =
      std::min<std::uint64_t>({span.bytes, 37, golden::LongestAccess(span.destination),
                               golden::LongestAccess(span.source.value_or(0))});
  walk_->Advance(length);
  const auto plan = [&](bool writes, std::uint64_t address, std::uint8_t reason) {
    const bool local = golden::RegionOf(address) == golden::Region::kOwnNode;
    if (local) PlanSramAccess(Owner::kDma, writes, address, length);
    return local || PlanAccess(writes, address, length, reason);
  };
  buffer_ = {};
  if (!span.source || plan(/*writes=*/false, *span.source, dma_fault::kReadFailed)) {
    plan(/*writes=*/true, span.destination, dma_fault::kWriteFailed);
  }
}

void IdealDma::PlanSramAccess(Owner owner, bool writes, std::uint64_t address, unsigned length) {
  for (unsigned done = 0, size = 0; done < length; done += size) {
    const std::uint64_t at = golden::kSramBase + address % golden::kRegionBytes + done;
    size = golden::BytesInFlit(at, length - done, state_.config.flit_bytes);
    actions_.emplace_back([=, this](CycleRecords& records) {
      if (writes) {
        Lines lines;
        AppendLines(state_, lines, at, std::span(buffer_).subspan(done, size));
        records.writes[lockstep::kWriteHost] = WriteLine(state_, lines);
        records.mesh.write_owner = owner;
      } else {
        std::ranges::copy(state_.sram.Read(at, size), buffer_.begin() + done);
        records.reads[lockstep::kReadHost] = ReadLine(state_, at);
        records.mesh.read_owner = owner;
      }
    });
  }
}

// False if it fails.
bool IdealDma::PlanAccess(bool writes, std::uint64_t address, unsigned length,
                          std::uint8_t reason) {
  const golden::Stop here = state_.config.place.stop();
  const golden::Header request =
      golden::RequestHeader(here, writes, /*tag=*/7, address, length, state_.config.flit_bytes);
  golden::Outcome outcome = golden::Outcome::kDone;
  PlanPacket(&MeshRecords::from_node, request, std::nullopt);
  if (request.destination == here) {
    PlanPacket(&MeshRecords::to_node, request, std::nullopt);
    if (golden::IsSemaphore(address, length)) {
      actions_.emplace_back([=, this](CycleRecords& records) {
        lockstep::PostRecord& post = records.mesh.post;
        post = {true, static_cast<std::uint8_t>(golden::SemaphoreOf(address))};
        std::memcpy(&post.amount, buffer_.data(), sizeof post.amount);
        state_.semaphores[post.semaphore] += post.amount;
      });
    } else {
      PlanSramAccess(Owner::kTarget, writes, address, length);
    }
    PlanPacket(&MeshRecords::from_node, request, outcome);
  } else if (address >= kFailingAddress) {
    outcome = golden::Outcome::kMemoryError;
  } else if (!writes) {
    std::iota(buffer_.begin(), buffer_.end(), static_cast<std::uint8_t>(address));
  }
  PlanPacket(&MeshRecords::to_node, request, outcome);
  if (outcome != golden::Outcome::kDone) PlanCompletion(reason + static_cast<unsigned>(outcome));
  return outcome == golden::Outcome::kDone;
}

// The request, or its response with that outcome.
void IdealDma::PlanPacket(golden::Link MeshRecords::* link, const golden::Header& request,
                          std::optional<golden::Outcome> response) {
  const unsigned flit_bytes = state_.config.flit_bytes;
  const bool has_data = request.writes != response.has_value();
  golden::Header part = request;
  for (bool last = false; !last; part = golden::FollowingHeader(part, flit_bytes)) {
    const unsigned size = golden::BytesInFlit(part.address, part.length, flit_bytes);
    last = !has_data || size == part.length;
    actions_.emplace_back([=, this](CycleRecords& records) {
      golden::Link& out = records.mesh.*link;
      out.valid = true;
      out.flit_class =
          response ? golden::FlitClass::kResponse : golden::RequestClassOf(part.address);
      out.flit.header =
          response ? golden::ResponseHeader(request, request.destination, *response, last) : part;
      std::copy_n(&buffer_[part.address - request.address], size,
                  &out.flit.data[part.address % flit_bytes]);
      if (link == &MeshRecords::from_node) credits_ = 1 << static_cast<unsigned>(out.flit_class);
    });
  }
}

void IdealDma::PlanCompletion(std::uint8_t fault) {
  walk_.reset();
  actions_.emplace_back([=, this](CycleRecords& records) {
    const auto semaphore = static_cast<std::uint8_t>(state_.dma_queue.front().semaphore);
    records.mesh.completion = {true, semaphore, fault};
    golden::CompleteDma(state_, fault);
  });
}

}  // namespace d1::test
