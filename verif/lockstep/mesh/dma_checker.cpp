#include "verif/lockstep/mesh/dma_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "verif/golden/bits.h"
#include "verif/golden/mesh/packet.h"
#include "verif/golden/step.h"

namespace d1::lockstep {
namespace {

namespace dma_fault = golden::dma_fault;
using golden::Header;
using golden::HeaderText;

bool IsLocal(std::uint64_t address) {
  return golden::RegionOf(address) == golden::Region::kOwnNode;
}

std::string WriteText(const DmaPlan::Step& step) {
  return fmt::format("{} to {:#x}", step.signal ? "a signal" : "a write", step.span.destination);
}

}  // namespace

void DmaChecker::Due::Skip(std::uint64_t bytes) {
  golden::DmaSpan& span = step.span;
  span.destination += step.streams ? 0 : bytes;
  span.bytes -= bytes;
  if (span.source) *span.source += bytes;
}

void DmaChecker::OnQueued(const Site& site) {
  if (sites_.empty()) last_activity_ = reporter_.now();
  sites_.push_back(site);
}

DmaChecker::Progress& DmaChecker::Current(std::string_view what) {
  if (sites_.empty()) reporter_.Fail(std::nullopt, what, "none, as no command is queued", "one");
  if (!progress_) progress_.emplace(Progress{DmaPlan(state_, state_.dma_queue.front())});
  last_activity_ = reporter_.now();
  return *progress_;
}

void DmaChecker::OnListRead(std::uint64_t line) {
  DmaPlan& plan = Current("DMA read").plan;
  if (!plan.OnListRead(line)) {
    reporter_.Fail(site(), "DMA read of a list", plan.WantedRead(), "one of the line " + Hex(line));
  }
}

void DmaChecker::MakeDue(DmaPlan::Step step, std::uint64_t bytes,
                         std::shared_ptr<const Found> found) {
  const std::uint64_t to = step.span.destination;
  const Path path =
      IsLocal(to) && !step.signal ? Path::kLocal : static_cast<Path>(golden::RequestClassOf(to));
  step.span.bytes = bytes;
  progress_->due.push_back({step, path, std::move(found)});
  progress_->plan.Advance(bytes);
}

// The plan's next step that has a source. The padding and signals before it become due.
std::optional<DmaPlan::Step> DmaChecker::NextRead() {
  std::optional<DmaPlan::Step> step = progress_->plan.Peek();
  for (; step && !step->span.source; step = progress_->plan.Peek()) {
    MakeDue(*step, step->span.bytes, nullptr);
  }
  return step;
}

// Whether all data of the command's first so many descriptors has landed.
bool DmaChecker::HasLanded(std::uint64_t descriptors) const {
  for (const Due& due : progress_->due) {
    if (due.step.descriptor >= descriptors) break;
    if (!due.step.signal) return false;
  }
  return std::ranges::none_of(progress_->unanswered, [&](const Unanswered& request) {
    return request.reason == dma_fault::kWriteFailed && request.descriptor < descriptors;
  });
}

bool DmaChecker::MayRead(const DmaPlan::Step& step) const {
  return step.overlaps || progress_->failure != 0 || HasLanded(step.descriptor);
}

void DmaChecker::CheckRead(const std::optional<DmaPlan::Step>& step, bool fits,
                           std::uint64_t address) const {
  if (!fits) {
    reporter_.Fail(site(), "DMA read",
                   step ? "one of " + Hex(*step->span.source) : progress_->plan.WantedRead(),
                   "one of " + Hex(address));
  }
  if (!MayRead(*step)) {
    reporter_.Fail(site(), fmt::format("DMA read for descriptor {}", step->descriptor),
                   "none until the earlier descriptors' data has landed", "one of " + Hex(address));
  }
}

void DmaChecker::OnLocalRead(std::uint64_t line) {
  std::shared_ptr<Found> found = Current("DMA read").last_line.lock();
  const unsigned size = state_.config.line_bytes;
  const std::optional<DmaPlan::Step> step = NextRead();
  const bool fits = step && *step->span.source - line < size;
  const bool again = found && found->address == line;
  if (!again) progress_->last_line = found = std::make_shared<Found>(Found{line});
  if (found->spare_reads == 0 || (fits && MayRead(*step))) {
    CheckRead(step, fits, line);
    const std::uint64_t bytes = std::min(step->span.bytes, line + size - *step->span.source);
    found->spare_reads += bytes;
    MakeDue(*step, bytes, found);
  }
  --found->spare_reads;
  const std::span<const std::uint8_t> held = state_.sram.Read(line, size);
  if (!again || !std::ranges::equal(held, found->versions.back())) {
    found->versions.emplace_back(held.begin(), held.end());
  }
}

void DmaChecker::OnRemoteRead(const Header& header) {
  const auto found = std::make_shared<Found>(Found{header.address, {{}}});
  Unanswered request = {header, 0, dma_fault::kReadFailed, found};
  for (std::uint64_t taken = 0; taken < header.length;) {
    const std::optional<DmaPlan::Step> step = NextRead();
    const std::uint64_t address = header.address + taken;
    CheckRead(step, step && step->span.source == address && !IsLocal(address), address);
    if (taken == 0) request.descriptor = step->descriptor;
    const std::uint64_t bytes = std::min(step->span.bytes, header.length - taken);
    MakeDue(*step, bytes, found);
    taken += bytes;
  }
  progress_->unanswered.push_back(request);
  progress_->last_line.reset();
}

void DmaChecker::OnLocalWrite(std::uint64_t line, const LineRecord& record) {
  std::uint64_t& end = Current("DMA write").local_end;
  const unsigned first = std::countr_zero(record.mask) % 64;
  const unsigned size = std::popcount(record.mask);
  if (size == 0 || record.mask != golden::LowMask(size) << first) {
    reporter_.Fail(site(), "mask of a DMA write", "one run of bytes", Hex(record.mask));
  }
  CheckWrite(Path::kLocal, line + first, std::span(record.data).subspan(first, size),
             line + first == end);
  end = line + first + size;
}

void DmaChecker::OnRequest(golden::FlitClass flit_class, const golden::Flit& flit) {
  Current("request from the node");
  const Header& header = flit.header;
  const unsigned flit_bytes = state_.config.flit_bytes;
  std::optional<Header>& following = following_[static_cast<unsigned>(flit_class)];
  const bool first = !following;
  const Header expected = following.value_or(
      golden::RequestHeader(state_.config.place.stop(), header.writes, header.tag, header.address,
                            header.length, flit_bytes));
  if (header != expected) {
    reporter_.Fail(site(), "header of a request", HeaderText(expected), HeaderText(header));
  }
  if (!golden::IsLegalAccess(header.address, header.length)) {
    reporter_.Fail(site(), "length of a request for " + Hex(header.address),
                   fmt::format("1 to {}", golden::LongestAccess(header.address)),
                   std::to_string(header.length));
  }
  reporter_.Compare(site(), "class of a request",
                    static_cast<unsigned>(golden::RequestClassOf(header.address)),
                    static_cast<unsigned>(flit_class));
  following.reset();
  if (!header.last) following = golden::FollowingHeader(header, flit_bytes);
  if (header.writes) {
    OnRemoteWrite(static_cast<Path>(flit_class), flit, first);
  } else {
    OnRemoteRead(header);
  }
}

void DmaChecker::OnRemoteWrite(Path path, const golden::Flit& flit, bool first) {
  const Header& header = flit.header;
  const unsigned flit_bytes = state_.config.flit_bytes;
  const auto bytes = std::span(flit.data).subspan(
      header.address % flit_bytes, golden::BytesInFlit(header.address, header.length, flit_bytes));
  const DmaPlan::Step step = CheckWrite(path, header.address, bytes, !first);
  if (step.signal) reporter_.Compare(site(), "length of a signal", 4, header.length);
  if (first) {
    progress_->unanswered.push_back(
        {header, step.descriptor,
         step.signal ? dma_fault::kSignalFailed : dma_fault::kWriteFailed});
  }
}

// `continues` says that the bytes may follow others in one packet. Returns the first one's step.
DmaPlan::Step DmaChecker::CheckWrite(Path path, std::uint64_t address,
                                     std::span<const std::uint8_t> bytes, bool continues) {
  std::optional<DmaPlan::Step> first;
  for (; !bytes.empty(); continues = true) {
    const auto due = FindDue(path, address);
    const DmaPlan::Step& step = due->step;
    if (address != step.span.destination && !(step.streams && continues)) {
      reporter_.Fail(site(), "DMA write", WriteText(step), "one to " + Hex(address));
    }
    if (step.signal) CheckSignal(*due, !continues && bytes.size() == 4);
    if (!first) first = step;
    const std::uint64_t size = std::min<std::uint64_t>(bytes.size(), step.span.bytes);
    CheckBytes(*due, address, bytes.first(size));
    due->Skip(size);
    if (step.span.bytes == 0) progress_->due.erase(due);
    address += size;
    bytes = bytes.subspan(size);
  }
  return *first;
}

// After a failed access, the engine may leave out any bytes.
std::deque<DmaChecker::Due>::iterator DmaChecker::FindDue(Path path, std::uint64_t address) {
  std::deque<Due>& all = progress_->due;
  const bool skips = progress_->failure != 0;
  const auto fits = [&](const Due& due) {
    const golden::DmaSpan& span = due.step.span;
    return due.path == path &&
           (!skips || due.step.streams || address - span.destination < span.bytes);
  };
  auto due = std::ranges::find_if(all, fits);
  while (due == all.end()) {
    const std::optional<DmaPlan::Step> step = progress_->plan.Peek();
    if (!step || step->span.source) {
      reporter_.Fail(site(), "DMA write", NextDuty(), "one to " + Hex(address));
    }
    MakeDue(*step, step->span.bytes, nullptr);
    due = fits(all.back()) ? all.end() - 1 : all.end();
  }
  if (skips && !due->step.streams) due->Skip(address - due->step.span.destination);
  return due;
}

void DmaChecker::CheckBytes(const Due& due, std::uint64_t address,
                            std::span<const std::uint8_t> bytes) const {
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    std::uint8_t expected = due.step.signal ? *due.step.signal >> 8 * index : 0;
    if (due.found) {
      const std::uint64_t source = *due.step.span.source + index;
      const std::uint64_t offset = source - due.found->address;
      if (offset >= due.found->versions.front().size()) {
        reporter_.Fail(site(), "DMA write to " + Hex(address + index),
                       fmt::format("none, as the byte at {:#x} has not come", source), "one");
      }
      for (const std::vector<std::uint8_t>& version : due.found->versions) {
        expected = version[offset];
        if (expected == bytes[index]) break;
      }
    }
    if (expected != bytes[index]) {
      reporter_.Fail(site(), "DMA write of the byte at " + Hex(address + index), Hex(expected),
                     Hex(bytes[index]));
    }
  }
}

// A later descriptor's failure may have come while the signal waited for the router.
void DmaChecker::CheckSignal(const Due& due, bool is_whole_packet) const {
  const char* expected = nullptr;
  if (progress_->first_failed <= due.step.descriptor) {
    expected = "none, as an access has failed";
  } else if (!HasLanded(due.step.descriptor + 1)) {
    expected = "none until all data before it has landed";
  } else if (!is_whole_packet) {
    expected = "a packet of just its four bytes";
  }
  if (expected != nullptr) {
    reporter_.Fail(site(), "signal to " + Hex(due.step.span.destination), expected, "this one");
  }
}

// Tags need not be unique, since the responses of one stop keep their order.
void DmaChecker::OnResponse(const golden::Flit& flit) {
  const Header& header = flit.header;
  Progress& progress = Current("response to the node");
  const auto has_tag = [&](const Unanswered& each) {
    return each.header.writes == header.writes && each.header.tag == header.tag;
  };
  auto request = std::ranges::find_if(progress.unanswered, [&](const Unanswered& each) {
    return has_tag(each) && each.header.destination == header.source;
  });
  if (request == progress.unanswered.end()) {  // A stop with no route answers in another's place.
    request = std::ranges::find_if(progress.unanswered, has_tag);
  }
  if (request == progress.unanswered.end()) {
    reporter_.Fail(site(), "response to the node", "one to an unanswered request",
                   HeaderText(header));
  }

  if (header.outcome != golden::Outcome::kDone) {
    request->failed = true;
    if (progress.failure == 0) {
      progress.failure = request->reason + static_cast<unsigned>(header.outcome);
    }
    progress.first_failed = std::min(progress.first_failed, request->descriptor);
  }
  if (request->found && !request->failed) {
    std::vector<std::uint8_t>& bytes = request->found->versions.front();
    const std::uint64_t address = request->header.address + bytes.size();
    const unsigned flit_bytes = state_.config.flit_bytes;
    const auto* const first = flit.data.begin() + address % flit_bytes;
    const unsigned left = request->header.length - bytes.size();
    bytes.insert(bytes.end(), first, first + golden::BytesInFlit(address, left, flit_bytes));
  }
  if (header.last) progress.unanswered.erase(request);
}

std::string DmaChecker::NextDuty() {
  if (!progress_->due.empty()) return WriteText(progress_->due.front().step);
  if (const std::optional<DmaPlan::Step> step = progress_->plan.Peek()) {
    return step->span.source ? "a read of " + Hex(*step->span.source) : WriteText(*step);
  }
  return progress_->plan.Ended() ? "its completion" : progress_->plan.WantedRead();
}

void DmaChecker::OnCompletion(const DmaRecord& record) {
  Progress& progress = Current("DMA completion");
  if (!progress.unanswered.empty()) {
    reporter_.Fail(site(), "DMA completion",
                   "first the response to " + HeaderText(progress.unanswered.front().header),
                   "none");
  }
  const bool done = !progress.plan.Peek() && progress.plan.Ended() && progress.due.empty();
  if (progress.failure == 0 && !done) {
    reporter_.Fail(site(), "DMA completion", "first " + NextDuty(),
                   "none, and the fault " + Hex(record.fault));
  }
  const std::uint8_t fault = progress.failure != 0 ? progress.failure : progress.plan.Refusal();
  reporter_.Compare(site(), "DMA completion's fault", fault, record.fault);
  reporter_.Compare(site(), "DMA completion's semaphore", state_.dma_queue.front().semaphore,
                    record.semaphore);
  golden::CompleteDma(state_, fault);
  progress_.reset();
  sites_.pop_front();
}

void DmaChecker::CheckDeadline(bool held_up) {
  const auto half_sent = std::ranges::count_if(following_, &std::optional<Header>::has_value);
  if (held_up || (progress_ && std::ssize(progress_->unanswered) > half_sent)) {
    last_activity_ = reporter_.now();
  } else if (reporter_.now() - last_activity_ > kPatienceCycles) {
    Current("DMA command");
    reporter_.Fail(site(), "DMA command", NextDuty(),
                   fmt::format("nothing for {} cycles", kPatienceCycles));
  }
}

}  // namespace d1::lockstep
