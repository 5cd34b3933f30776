-- Wireshark dissector for TTPoE, and for OpenD1's remote reads and writes inside its payloads.
-- docs/ttpoe.md and docs/remote-access.md give the formats, and docs/ttpoe-tools.md the use.

local ETHERTYPE = 0x9ac6
local UDP_PORT = 420 -- Tesla's module in its IPv4 mode.
local ETHERNET_BYTES = 14
local MIN_FRAME_BYTES = 64
local MAX_PADDING_BYTES = 4
local MAX_PAYLOAD_BYTES = 4096
local CHANNELS = 3

-- Three headers follow Ethernet's. IPv4 and UDP take the place of the first two in the IPv4 mode.
local TYPE_BYTES = 20
local SHIM_BYTES = 8
local TRANSPORT_BYTES = 18

local PAYLOAD = 6
local OPCODES = {
  [0] = "OPEN", "OPEN_ACK", "OPEN_NACK", "CLOSE", "CLOSE_ACK", "CLOSE_NACK",
  "PAYLOAD", "ACK", "NACK", "NACK_FULL", "NACK_NOLINK",
}

local function malformed(name, text)
  return ProtoExpert.new(name, text, expert.group.MALFORMED, expert.severity.ERROR)
end

local function irregular(name, text)
  return ProtoExpert.new(name, text, expert.group.PROTOCOL, expert.severity.WARN)
end

-- Adds big-endian fields, each given as {field, offset, bytes}, counting from `start`.
local function add_fields(tree, tvb, start, layout)
  for _, place in ipairs(layout) do
    tree:add(place[1], tvb(start + place[2], place[3]))
  end
end

local function report(tree, pinfo, problem, summary)
  tree:add_proto_expert_info(problem)
  pinfo.cols.info:append(" [" .. summary .. "]")
end

-- Remote access ----------------------------------------------------------------------------------

local REMOTE_MAGIC = 0xd1
local LINE_BYTES = 64 -- The header takes one line, and data keeps its place in the next.
local MAX_LINES = 8
local PAGE_BYTES = 4096
local READ, WRITE, READ_REPLY, WRITE_REPLY = 1, 2, 3, 4
local KINDS = { "Read", "Write", "Read reply", "Write reply" }
local OUTCOMES = { [0] = "Done", "Nothing there", "Memory error", "Refused", "Unreachable" }

local remote = Proto("d1remote", "OpenD1 remote access")
local remote_fields = {
  magic = ProtoField.uint8("d1remote.magic", "Magic", base.HEX),
  kind = ProtoField.uint8("d1remote.kind", "Kind", base.DEC, KINDS),
  outcome = ProtoField.uint8("d1remote.outcome", "Outcome", base.DEC, OUTCOMES),
  tag = ProtoField.uint32("d1remote.tag", "Tag", base.HEX),
  length = ProtoField.uint16("d1remote.length", "Length"),
  address = ProtoField.uint64("d1remote.address", "Address", base.HEX),
  data = ProtoField.bytes("d1remote.data", "Data"),
}
local remote_problems = {
  bad_range = malformed("d1remote.bad_range", "Empty, over eight lines, or across 4 KiB"),
  bad_size = malformed("d1remote.bad_size", "The message's size does not match its header"),
}
remote.fields = remote_fields
remote.experts = remote_problems

-- Nothing on the wire says that a link carries these messages, so plain bytes could pass for one.
local function is_remote(tvb, channel)
  if tvb:len() < LINE_BYTES or tvb(0, 1):uint() ~= REMOTE_MAGIC then return false end
  local kind = tvb(1, 1):uint()
  return channel == 0 and (kind == READ or kind == WRITE)
      or channel == 1 and (kind == READ_REPLY or kind == WRITE_REPLY)
end

local function dissect_remote(tvb, pinfo, root)
  local f = remote_fields
  local tree = root:add(remote, tvb())
  add_fields(tree, tvb, 0, {
    { f.magic, 0, 1 }, { f.kind, 1, 1 }, { f.outcome, 2, 1 },
    { f.tag, 4, 4 }, { f.length, 8, 2 }, { f.address, 11, 5 },
  })
  local kind, outcome, length = tvb(1, 1):uint(), tvb(2, 1):uint(), tvb(8, 2):uint()
  local is_request = kind == READ or kind == WRITE
  pinfo.cols.info:append(string.format(": %s, %d B at 0x%02x%08x", KINDS[kind], length,
    tvb(11, 1):uint(), tvb(12, 4):uint()))
  if not is_request then
    pinfo.cols.info:append(", " .. (OUTCOMES[outcome] or "outcome " .. outcome))
  end

  -- A refusal repeats the range of its request, however wrong.
  local in_page = tvb(14, 2):uint() % PAGE_BYTES
  local in_line = in_page % LINE_BYTES
  if is_request and (length == 0 or in_line + length > MAX_LINES * LINE_BYTES
        or in_page + length > PAGE_BYTES) then
    report(tree, pinfo, remote_problems.bad_range, "illegal range")
  end
  local has_data = kind == WRITE or kind == READ_REPLY and outcome == 0
  local start = LINE_BYTES + in_line
  if tvb:reported_len() ~= (has_data and start + length or LINE_BYTES) then
    report(tree, pinfo, remote_problems.bad_size, "wrong size")
  elseif has_data and tvb:len() > start then
    tree:add(f.data, tvb(start))
  end
end

-- TTPoE ------------------------------------------------------------------------------------------

local ttpoe = Proto("ttpoe", "Tesla Transport Protocol over Ethernet")
local fields = {
  subtype = ProtoField.uint8("ttpoe.subtype", "Subtype", base.DEC, nil, 0xc0),
  version = ProtoField.uint8("ttpoe.version", "Version", base.DEC, nil, 0x30),
  header_words = ProtoField.uint8("ttpoe.header_words", "Header words", base.DEC, nil, 0x0f),
  gateway = ProtoField.bool("ttpoe.gateway", "Via a gateway", 8, nil, 0x80),
  total_length = ProtoField.uint16("ttpoe.total_length", "Total length"),
  filler = ProtoField.bytes("ttpoe.filler", "Filler"),
  src = ProtoField.uint24("ttpoe.src", "Source node"),
  dst = ProtoField.uint24("ttpoe.dst", "Destination node"),
  node = ProtoField.uint24("ttpoe.node", "Source or destination node"),
  length = ProtoField.uint16("ttpoe.length", "Length"),
  opcode = ProtoField.uint8("ttpoe.opcode", "Opcode", base.DEC, OPCODES, 0x3f),
  vc = ProtoField.uint8("ttpoe.vc", "Virtual channel"),
  tx = ProtoField.uint8("ttpoe.tx", "Tx"),
  rx = ProtoField.uint8("ttpoe.rx", "Rx"),
  epoch = ProtoField.uint16("ttpoe.epoch", "Epoch"),
  congestion = ProtoField.uint8("ttpoe.congestion", "Congestion"),
  reserved = ProtoField.uint16("ttpoe.reserved", "Reserved", base.HEX),
  extension = ProtoField.uint8("ttpoe.extension", "Extension"),
  tx_id = ProtoField.uint32("ttpoe.tx_id", "TxID"),
  rx_id = ProtoField.uint32("ttpoe.rx_id", "RxID"),
  payload_length = ProtoField.uint16("ttpoe.payload_length", "Payload length"),
  payload = ProtoField.bytes("ttpoe.payload", "Payload"),
  padding = ProtoField.bytes("ttpoe.padding", "Padding"),
}
local problems = {
  runt = malformed("ttpoe.runt", "The frame has fewer than 64 bytes before its FCS"),
  giant = malformed("ttpoe.giant", "The payload has more than 4,096 bytes"),
  bad_length = malformed("ttpoe.bad_length", "The length does not fit the frame"),
  bad_opcode = malformed("ttpoe.bad_opcode", "Unknown opcode"),
  bad_vc = malformed("ttpoe.bad_vc", "Unknown virtual channel"),
  empty_payload = malformed("ttpoe.empty_payload", "A PAYLOAD with no bytes"),
  lengths_differ = irregular("ttpoe.lengths_differ", "The total length contradicts the length"),
}
ttpoe.fields = fields
ttpoe.experts = problems
ttpoe.prefs.remote = Pref.bool("Decode remote access", true,
  "Take payloads of channels 0 and 1 for OpenD1's remote reads and writes if they begin like them")

local function begin(tvb, pinfo, root)
  pinfo.cols.protocol = "TTPoE"
  pinfo.cols.info = ""
  return root:add(ttpoe, tvb())
end

-- The transport header is at `start`, and claims a payload of `size` bytes.
local function dissect_transport(tvb, start, size, pinfo, root, tree)
  local f = fields
  add_fields(tree, tvb, start, {
    { f.opcode, 0, 1 }, { f.vc, 1, 1 }, { f.tx, 2, 1 }, { f.rx, 3, 1 }, { f.epoch, 4, 2 },
    { f.congestion, 6, 1 }, { f.reserved, 7, 2 }, { f.extension, 9, 1 },
    { f.tx_id, 10, 4 }, { f.rx_id, 14, 4 },
  })
  local opcode, channel = tvb(start, 1):bitfield(2, 6), tvb(start + 1, 1):uint()
  local summary = string.format("%s VC=%d TxID=%d RxID=%d", OPCODES[opcode] or "Opcode " .. opcode,
    channel, tvb(start + 10, 4):uint(), tvb(start + 14, 4):uint())
  pinfo.cols.info:append(summary)
  tree:append_text(", " .. summary)
  if not OPCODES[opcode] then report(tree, pinfo, problems.bad_opcode, "unknown opcode") end
  if channel >= CHANNELS then report(tree, pinfo, problems.bad_vc, "unknown VC") end

  local first = start + TRANSPORT_BYTES
  local room = tvb:reported_len() - first
  local fits = size >= 0 and size <= room
  if opcode == PAYLOAD then
    fits = fits and room <= math.max(size, MAX_PADDING_BYTES)
  elseif OPCODES[opcode] then
    fits = size == 0
  end
  if not fits then
    return report(tree, pinfo, problems.bad_length, "false length")
  end
  tree:add(f.payload_length, size):set_generated()
  if opcode == PAYLOAD then pinfo.cols.info:append(" Len=" .. size) end
  if opcode == PAYLOAD and size == 0 then report(tree, pinfo, problems.empty_payload, "empty") end
  if size > MAX_PAYLOAD_BYTES then report(tree, pinfo, problems.giant, "giant") end

  local captured = math.min(size, tvb:len() - first) -- A capture may keep only a frame's start.
  if captured > 0 then tree:add(f.payload, tvb(first, captured)) end
  if tvb:len() > first + size then tree:add(f.padding, tvb(first + size)) end
  if opcode == PAYLOAD and size > 0 and captured == size and ttpoe.prefs.remote then
    local payload = tvb(first, size):tvb()
    if is_remote(payload, channel) then dissect_remote(payload, pinfo, root) end
  end
end

function ttpoe.dissector(tvb, pinfo, root)
  local f = fields
  local tree = begin(tvb, pinfo, root)
  local start = TYPE_BYTES + SHIM_BYTES
  if tvb:len() >= start + TRANSPORT_BYTES then
    add_fields(tree, tvb, 0, {
      { f.subtype, 0, 1 }, { f.version, 0, 1 }, { f.header_words, 0, 1 }, { f.gateway, 1, 1 },
      { f.total_length, 2, 2 }, { f.filler, 4, 16 },
      { f.src, 20, 3 }, { f.dst, 23, 3 }, { f.length, 26, 2 },
    })
    tree:add(f.node, tvb(20, 3)):set_hidden()
    tree:add(f.node, tvb(23, 3)):set_hidden()
    local length = tvb(26, 2):uint()
    dissect_transport(tvb, start, length - SHIM_BYTES - TRANSPORT_BYTES, pinfo, root, tree)
    if tvb(2, 2):uint() ~= TYPE_BYTES + length then
      tree:add_proto_expert_info(problems.lengths_differ)
    end
  else
    pinfo.cols.info:append("Incomplete header")
  end
  if ETHERNET_BYTES + tvb:reported_len() < MIN_FRAME_BYTES then
    report(tree, pinfo, problems.runt, "runt")
  end
  return tvb:len()
end

local over_udp = Proto("ttpoe_udp", "TTPoE over UDP")

function over_udp.dissector(tvb, pinfo, root)
  if tvb:len() < TRANSPORT_BYTES then return 0 end
  local size = tvb:reported_len() - TRANSPORT_BYTES
  dissect_transport(tvb, 0, size, pinfo, root, begin(tvb, pinfo, root))
  return tvb:len()
end

DissectorTable.get("ethertype"):add(ETHERTYPE, ttpoe)
DissectorTable.get("udp.port"):add(UDP_PORT, over_udp)
