// Whether a vector instruction is legal under a vtype, which pipe runs it, and which registers it
// reads and writes.
package vector_decode_pkg;
  import config_pkg::*;
  import vector_pkg::*;
  import vector_shape_pkg::*;

  typedef struct packed {
    logic      legal;
    pipe_e     pipe;     // The core may yet send a contiguous access to PipeElement.
    logic      replies;  // It writes a scalar register.
    width_t    width;
    group_t    group;
    length_t   vl;
    vreg_set_t reads;    // The old contents of a destination count among `writes` alone.
    vreg_set_t writes;
  } vector_decoded_t;

  // Where an operand lies.
  typedef struct packed {
    logic              legal;
    logic signed [3:0] width;  // Of a mask, below any element's.
    logic signed [3:0] group;
    logic [4:0]        first;
    logic [6:0]        past;
    vreg_set_t         registers;
  } place_t;

  localparam logic signed [3:0] MaskWidth = -4'sd3;

  function automatic place_t place_at(logic [4:0] first, logic signed [3:0] width,
                                      logic signed [3:0] group, logic [2:0] extra_fields);
    logic [1:0] span = group < 0 ? 2'd0 : group[1:0];
    logic [6:0] count = (7'(extra_fields) + 1'b1) << span;
    place_t place;
    {place.width, place.group, place.first} = {width, group, first};
    place.past = 7'(first) + count;
    place.registers = vreg_set_t'(8'(~(16'hFFFF << count[3:0]))) << first;
    place.legal = width <= 2 && group <= 3 && count <= 7'd8 && place.past <= 7'd32 &&
                  (first & ~(5'b11111 << span)) == '0;
    return place;
  endfunction

  // A group with the elements of vtype's, each of another width.
  function automatic place_t group_at(logic [4:0] first, logic signed [3:0] width, vtype_t vtype,
                                      logic [2:0] extra_fields);
    logic signed [3:0] group = 4'(vtype.group) + width - signed'(4'(vtype.width));
    place_t place = place_at(first, width, group, extra_fields);
    if (width < 0) place.legal = 1'b0;
    return place;
  endfunction

  function automatic place_t place_of(operand_e operand, logic [4:0] first, vtype_t vtype);
    logic signed [3:0] width = signed'(4'(vtype.width));
    place_t place;
    case (operand)
      Twice:   width += 4'sd1;
      Halved:  width -= 4'sd1;
      Quarter: width -= 4'sd2;
      Bits16:  width = 4'sd1;
      default: ;
    endcase
    place =
        operand == Single ? place_at(first, MaskWidth, '0, '0) : group_at(first, width, vtype, '0);
    if (operand == Absent) {place.legal, place.registers} = {1'b1, 32'b0};
    return place;
  endfunction

  // A narrower result may cover the bottom of its source, and a wider one have its source on top.
  function automatic logic may_write(place_t result, place_t source, logic apart);
    if ((result.registers & source.registers) == '0) return 1'b1;
    if (apart) return 1'b0;
    if (result.width == source.width) return 1'b1;
    if (result.width < source.width) return result.first == source.first;
    return source.group >= 0 && result.past == source.past;
  endfunction

  function automatic vector_decoded_t decode_operation(vector_instruction_t in, vtype_t vtype,
                                                       length_t vl);
    shape_t shape = shape_of(in);
    place_t vd = place_of(shape.vd, in.vd, vtype);
    place_t vs2 = place_of(shape.vs2, in.vs2, vtype);
    place_t vs1 = place_of(shape.vs1, in.vs1, vtype);
    logic exists = (shape.forms & form_of(in)) != '0 && shape.widths[vtype.width] &&
                   !(in.unmasked ? shape.needs_mask : shape.no_mask) &&
                   !(shape.no_vs2 && in.vs2 != '0);
    logic spoils_mask = !in.unmasked && vd.registers[0] && (shape.vd != Single || shape.apart);
    logic overlaps_well = shape.reduces ||
                          (may_write(vd, vs2, shape.apart) && may_write(vd, vs1, shape.apart));
    return '{
        legal: exists && vd.legal && vs2.legal && vs1.legal && overlaps_well && !spoils_mask &&
               !vtype.illegal,
        pipe: shape.permutes ? PipePermute : PipeArithmetic,
        replies: shape.vd == Absent,
        width: vtype.width,
        group: vtype.group,
        vl: vl,
        reads: vs2.registers | vs1.registers | vreg_set_t'(!in.unmasked),
        writes: vd.registers
    };
  endfunction

  // Whole registers, `extra` + 1 of them, as elements of the given width.
  function automatic vector_decoded_t whole_registers(logic [4:0] first, logic [2:0] extra,
                                                      width_t width);
    group_t group = group_t'($countones(extra));
    place_t place = place_at(first, '0, 4'(group), '0);
    vector_decoded_t out = '0;
    out.legal = place.legal && extra inside {3'd0, 3'd1, 3'd3, 3'd7};
    {out.width, out.group, out.writes} = {width, group, place.registers};
    out.vl = (length_t'(Vlen / 8) << group[1:0]) >> width;
    return out;
  endfunction

  function automatic vector_decoded_t decode_whole_move(vector_instruction_t in, vtype_t vtype);
    vector_decoded_t out = whole_registers(in.vd, in.vs1[2:0], 2'd2);
    vector_decoded_t source = whole_registers(in.vs2, in.vs1[2:0], 2'd2);
    out.legal &= source.legal && in.vs1[4:3] == '0 && in.unmasked && !vtype.illegal;
    out.pipe  = PipeArithmetic;
    out.reads = source.writes;
    return out;
  endfunction

  function automatic vector_decoded_t decode_access(vector_instruction_t in, vtype_t vtype,
                                                    length_t vl);
    logic loads = in.opcode == isa_pkg::OpLoadFp;
    logic [2:0] extra_fields = in.funct6[5:3];
    logic indexed = in.funct6[0];
    logic contiguous = in.funct6[1:0] == 2'b00;
    width_t encoded = in.funct3 == 3'd0 ? 2'd0 : in.funct3[1:0];
    width_t width = indexed ? vtype.width : encoded;
    place_t data = group_at(in.vd, 4'(width), vtype, extra_fields);
    place_t index = group_at(in.vs2, 4'(encoded), vtype, '0);
    vector_decoded_t out = '0;

    if (contiguous && in.vs2 == AccessWhole) begin
      out = whole_registers(in.vd, extra_fields, encoded);
      out.legal &= in.unmasked && (loads || encoded == '0);
    end else if (contiguous && in.vs2 == AccessMask) begin
      out.legal  = in.unmasked && encoded == '0 && extra_fields == '0 && !vtype.illegal;
      out.vl     = (vl + length_t'(7)) >> 3;
      out.writes = vreg_set_t'(1) << in.vd;
    end else begin
      out.legal = data.legal && !vtype.illegal && !(loads && !in.unmasked && in.vd == '0);
      if (contiguous) out.legal &= in.vs2 == '0 || (loads && in.vs2 == AccessFaultFirst);
      if (indexed) begin
        out.legal &= index.legal && (!loads || may_write(data, index, extra_fields != '0));
      end
      {out.width, out.group, out.vl, out.writes} =
          {width, group_t'(data.group), vl, data.registers};
      contiguous &= extra_fields == '0;
    end

    out.legal &= !in.funct6[2] && encoded != 2'd3;
    out.pipe  = !contiguous ? PipeElement : loads ? PipeLoad : PipeStore;
    out.reads =
        (loads ? '0 : out.writes) | (indexed ? index.registers : '0) | vreg_set_t'(!in.unmasked);
    if (!loads) out.writes = '0;
    return out;
  endfunction

  function automatic vector_decoded_t decode_vector(vector_instruction_t in, vtype_t vtype,
                                                    length_t vl);
    if (!(in.opcode inside {OpVector, OpVectorCustom})) return decode_access(in, vtype, vl);
    if ({in.opcode, in.funct3, in.funct6} == {OpVector, OpIvi, 6'b100111}) begin
      return decode_whole_move(in, vtype);
    end
    return decode_operation(in, vtype, vl);
  endfunction
endpackage
