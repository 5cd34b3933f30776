// The permutations that make a whole row in a cycle: slides, the gather of one element, vzip and
// vid. `step_o` is combinational, for row `row_i` of the result.
module vector_permute_rows
  import config_pkg::*;
  import vector_pkg::*;
  import vector_row_pkg::*;
  import vector_permute_pkg::*;
(
    input logic        valid_i,
    input permute_op_e operation_i,
    input vector_op_t  op_i,
    input mask_t       mask_i,
    input logic [7:0]  row_i,

    output row_index_t reads_o[2],
    input  row_t       rows_i[2],
    output step_t      step_o
);
  localparam int unsigned SkewBits = $clog2(RowBytes);

  vector_command_t command;
  vector_instruction_t in;
  logic [15:0] distance;  // In bytes; anything that clears a whole group counts as just that.
  logic [15:0] source;    // The byte of the source group that goes to the start of this row.

  assign command = op_i.command;
  assign in      = command.instruction;

  always_comb begin
    automatic xlen_t elements = in.funct3 == OpIvi ? xlen_t'(in.vs1) : command.scalar;
    automatic logic [15:0] start = 16'(row_i) << SkewBits;
    if (operation_i inside {SlideOneUp, SlideOneDown}) elements = 64'd1;
    distance = (elements < xlen_t'(Vlen) ? 16'(elements) : 16'(Vlen)) << command.width;

    case (operation_i)
      SlideUp, SlideOneUp: source = start - distance;
      Splat:               source = distance;
      Zip:                 source = (start + (in.funct6[0] ? group_bytes(command.group) : '0)) >> 1;
      default:             source = start + distance;
    endcase
    reads_o[0] = row_in_group(in.vs2, '0) + row_index_t'(source >> SkewBits);  // It may be -1.
    reads_o[1] =
        operation_i == Zip ? row_in_group(in.vs1, 8'(source >> SkewBits)) : reads_o[0] + 1'b1;
  end

  function automatic row_t choose(row_mask_t mask, row_t chosen, row_t other);
    row_t row;
    for (int index = 0; index < RowBytes; index++) begin
      row[8*index+:8] = mask[index] ? chosen[8*index+:8] : other[8*index+:8];
    end
    return row;
  endfunction

  // Half a row from each side. A row of one 32-bit element takes the sides in turn.
  function automatic row_t zipped(row_t even, row_t odd);
    row_t row;
    for (int lane = 0; lane < VectorLanes; lane++) begin
      logic [15:0] a = even[16*lane+:16], b = odd[16*lane+:16];
      logic takes_odd = VectorLanes == 1 ? row_i[0] : lane % 2 == 1;
      case (command.width)
        2'd0:    row[32*lane+:32] = {b[15:8], a[15:8], b[7:0], a[7:0]};
        2'd1:    row[32*lane+:32] = {b, a};
        default: row[32*lane+:32] = takes_odd ? odd[32*(lane/2)+:32] : even[32*(lane/2)+:32];
      endcase
    end
    return row;
  endfunction

  function automatic row_t indices();
    row_t row;
    for (int lane = 0; lane < VectorLanes; lane++) begin
      logic [13:0] word = 14'(32'(row_i) * VectorLanes + lane);
      case (command.width)
        2'd0: begin
          row[32*lane+:32] = {word[5:0], 2'd3, word[5:0], 2'd2, word[5:0], 2'd1, word[5:0], 2'd0};
        end
        2'd1:    row[32*lane+:32] = {1'b0, word, 1'b1, 1'b0, word, 1'b0};
        default: row[32*lane+:32] = 32'(word);
      endcase
    end
    return row;
  endfunction

  function automatic step_t step();
    logic [15:0] body = 16'(command.vl) << command.width;
    logic [15:0] available = group_bytes(command.group);
    logic [15:0] remaining = distance < available ? available - distance : '0;
    logic [7:0] skew = 8'(source % 16'(RowBytes)) & 8'hFF << command.width;
    row_t slid = window(rows_i[1], rows_i[0], skew);
    row_mask_t keeps = '1;  // The bytes that come from `slid`; the rest take `filler`.
    logic [31:0] filler = '0;
    step_t out = '0;

    out.write.mask = active_bytes(command, mask_i, row_i);
    case (operation_i)
      SlideUp:      out.write.mask &= ~bytes_below(distance, row_i);
      SlideDown:    keeps = bytes_below(remaining, row_i);
      SlideOneUp:   {keeps, filler} = {~bytes_below(distance, row_i), command.scalar[31:0]};
      SlideOneDown: {keeps, filler} = {bytes_below(body - distance, row_i), command.scalar[31:0]};
      Splat:        {keeps, filler} = {row_mask_t'(0), remaining != '0 ? slid[31:0] : 32'b0};
      default:      ;
    endcase

    case (operation_i)
      Zip:     out.write.data = zipped(slid, window('0, rows_i[1], skew));
      Index:   out.write.data = indices();
      default: begin
        out.write.data = choose(keeps, slid, {VectorLanes{replicated(filler, command.width)}});
      end
    endcase
    out.write.valid     = out.write.mask != '0;
    out.write.row       = row_in_group(in.vd, row_i);
    out.write.completes = ends_register(out.write.row);
    out.last            = (16'(row_i) + 1'b1) << SkewBits >= body;
    return out;
  endfunction

  always_comb begin
    if (valid_i) step_o = step();
    else step_o = '0;
  end
endmodule
