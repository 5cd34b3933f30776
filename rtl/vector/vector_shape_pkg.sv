// The operands that each vector instruction other than a load or store has, by RVV 1.0's tables.
package vector_shape_pkg;
  import fp_pkg::*;
  import vector_pkg::*;

  typedef enum logic [2:0] {
    Absent,
    Single,   // One register: a mask, or element 0.
    Same,     // A group with an EEW of SEW,
    Twice,    // of twice that,
    Halved,   // of a half,
    Quarter,  // of a quarter,
    Bits16    // or of 16.
  } operand_e;

  // The forms in which an instruction exists: vector-vector, with a scalar, with an immediate.
  typedef logic [2:0] forms_t;
  localparam forms_t V = 3'b100, X = 3'b010, I = 3'b001;

  typedef struct packed {
    forms_t     forms;
    logic [2:0] widths;      // The SEWs at which it exists: 32, 16, 8.
    operand_e   vd;
    operand_e   vs2;
    operand_e   vs1;         // In the vector-vector form.
    logic       permutes;
    logic       apart;       // vd overlaps no source, and not v0 under a mask.
    logic       reduces;     // vd may overlap anything.
    logic       no_mask;
    logic       needs_mask;
    logic       no_vs2;      // That field must be 0.
  } shape_t;

  localparam logic [2:0] Sew32 = 3'b100, Sew16 = 3'b010, Below32 = 3'b011;

  function automatic shape_t shaped(forms_t forms, operand_e vd, operand_e vs2, operand_e vs1);
    shape_t shape = '0;
    {shape.forms, shape.widths, shape.vd, shape.vs2, shape.vs1} = {forms, 3'b111, vd, vs2, vs1};
    return shape;
  endfunction

  function automatic shape_t plain(forms_t forms);
    return shaped(forms, Same, Same, Same);
  endfunction

  function automatic shape_t compare(forms_t forms);
    return shaped(forms, Single, Same, Same);
  endfunction

  function automatic shape_t reduction();
    shape_t shape = shaped(V, Single, Same, Single);
    shape.reduces = 1'b1;
    return shape;
  endfunction

  function automatic shape_t permutation(shape_t operands, logic apart);
    shape_t shape = operands;
    {shape.permutes, shape.apart} = {1'b1, apart};
    return shape;
  endfunction

  function automatic shape_t unmasked(shape_t operands);
    shape_t shape = operands;
    shape.no_mask = 1'b1;
    return shape;
  endfunction

  function automatic shape_t at(logic [2:0] widths, shape_t operands);
    shape_t shape = operands;
    shape.widths = widths;
    return shape;
  endfunction

  // Unmasked, a merge is a move.
  function automatic shape_t merge(forms_t forms, logic is_move);
    shape_t shape = shaped(forms, Same, is_move ? Absent : Same, Same);
    shape.no_vs2 = is_move;
    return shape;
  endfunction

  function automatic shape_t scalar_move(logic to_scalar, logic [4:0] vs1);
    shape_t shape =
        to_scalar ? shaped(vs1 == '0 ? V : '0, Absent, Single, Absent) :
                                  shaped(X, Single, Absent, Absent);
    shape.no_vs2 = !to_scalar;
    return unmasked(permutation(shape, 1'b0));
  endfunction

  // OPIVV, OPIVX and OPIVI, apart from vmv<n>r.
  function automatic shape_t integer_shape(vector_instruction_t in);
    shape_t shape;
    casez (in.funct6)
      6'b000000, 6'b001001, 6'b00101?: shape = plain(V | X | I);  // vadd, vand, vor, vxor
      6'b000010, 6'b0001??: shape = plain(V | X);  // vsub, vmin, vmax
      6'b000011: shape = plain(X | I);  // vrsub
      6'b001100: shape = permutation(plain(V | X | I), 1'b1);  // vrgather
      // vslideup, vrgatherei16
      6'b001110: shape = permutation(shaped(V | X | I, Same, Same, Bits16), 1'b1);
      6'b001111: shape = permutation(plain(X | I), 1'b0);  // vslidedown
      6'b010000: shape = plain(V | X | I);  // vadc
      6'b010001: shape = compare(V | X | I);  // vmadc
      6'b010010: shape = plain(V | X);  // vsbc
      6'b010011: shape = compare(V | X);  // vmsbc
      6'b010111: shape = merge(V | X | I, in.unmasked);
      6'b011?0?: shape = compare(V | X | I);  // vmseq, vmsne, vmsle
      6'b01101?: shape = compare(V | X);  // vmslt
      6'b01111?: shape = compare(X | I);  // vmsgt
      6'b10000?, 6'b100101, 6'b1010??: shape = plain(V | X | I);  // vsadd and the shifts
      6'b10001?, 6'b100111: shape = plain(V | X);  // vssub, vsmul
      6'b1011??: shape = shaped(V | X | I, Same, Twice, Same);  // vnsrl, vnsra, vnclip
      6'b11000?: shape = at(Below32, reduction());  // vwredsum
      default: shape = '0;
    endcase
    shape.needs_mask = in.funct6 inside {6'b010000, 6'b010010};
    return shape;
  endfunction

  // OPMVV and OPMVX.
  function automatic shape_t multiply_shape(vector_instruction_t in);
    shape_t shape = '0;
    casez (in.funct6)
      6'b000???: shape = reduction();
      6'b0010??, 6'b100???, 6'b101??1: shape = plain(V | X);  // Averages, vdiv, vmul, vmacc
      6'b00111?: shape = permutation(plain(X), !in.funct6[0]);  // vslide1up, vslide1down
      6'b010000: begin
        shape = scalar_move(in.funct3 == OpMvv, in.vs1);
        if (in.funct3 == OpMvv && in.vs1[4:1] == 4'b1000) begin  // vcpop, vfirst
          shape = permutation(shaped(V, Absent, Single, Absent), 1'b0);
        end
      end
      6'b010010: begin  // vzext, vsext
        if (in.vs1[4:2] == 3'b001) shape = shaped(V, Same, in.vs1[1] ? Halved : Quarter, Absent);
      end
      6'b010100: begin
        case (in.vs1)
          // vms?f
          5'h01, 5'h02, 5'h03: shape = permutation(shaped(V, Single, Single, Absent), 1'b1);
          5'h10:   shape = permutation(shaped(V, Same, Single, Absent), 1'b1);  // viota
          5'h11:   shape = permutation(shaped(V, Same, Absent, Absent), 1'b0);  // vid
          default: shape = '0;
        endcase
        shape.no_vs2 = in.vs1 == 5'h11;
      end
      6'b010111: shape = unmasked(permutation(shaped(V, Same, Same, Single), 1'b1));  // vcompress
      6'b011???: shape = unmasked(shaped(V, Single, Single, Single));  // Mask logic
      6'b1101??: shape = shaped(V | X, Twice, Twice, Same);  // vwadd.w, vwsub.w
      6'b1100??, 6'b111000, 6'b11101?, 6'b11110?, 6'b111111: shape =
          shaped(V | X, Twice, Same, Same);
      6'b111110: shape = shaped(X, Twice, Same, Same);  // vwmaccus
      default: ;
    endcase
    return shape;
  endfunction

  // OPFVV and OPFVF. FP32 is the only format but for the BF16 conversions and vfwmaccbf16.
  function automatic shape_t float_shape(vector_instruction_t in);
    shape_t shape = '0;
    casez (in.funct6)
      6'b000??0, 6'b00100?, 6'b001010, 6'b100?00, 6'b101???: shape = plain(V | X);
      6'b000??1: shape = reduction();
      6'b100001, 6'b100111: shape = plain(X);  // vfrdiv, vfrsub
      6'b00111?: shape = permutation(plain(X), !in.funct6[0]);
      6'b010000: shape = scalar_move(in.funct3 == OpFvv, in.vs1);
      6'b010111: shape = merge(X, in.unmasked);
      6'b01100?, 6'b011011, 6'b011100: shape = compare(V | X);
      6'b0111?1: shape = compare(X);  // vmfgt, vmfge
      6'b111011: return at(Sew16, shaped(V | X, Twice, Same, Same));  // vfwmaccbf16
      6'b010011: begin  // vfsqrt, vfrsqrt7, vfrec7, vfclass
        if (in.vs1 inside {5'h00, 5'h04, 5'h05, 5'h10}) shape = shaped(V, Same, Same, Absent);
      end
      6'b010010: begin
        case (in.vs1)
          5'h00, 5'h01, 5'h02, 5'h03, 5'h06, 5'h07: shape = shaped(V, Same, Same, Absent);
          5'h0A, 5'h0B, 5'h0D: return at(Sew16, shaped(V, Twice, Same, Absent));
          5'h10, 5'h11, 5'h16, 5'h17, 5'h1D: return at(Sew16, shaped(V, Same, Twice, Absent));
          default: ;
        endcase
      end
      default: ;
    endcase
    return at(Sew32, shape);
  endfunction

  function automatic shape_t custom_shape(vector_instruction_t in);
    operand_e code = in.funct6[2:0] inside {FormatCf8143, FormatCf8152} ? Quarter : Halved;
    forms_t if_known = in.funct6[2:0] <= FormatUhp ? X : '0;
    casez ({in.funct3, in.funct6})
      {CustomVectorNarrow, 6'b00????}: return at(Sew32, shaped(if_known, code, Same, Absent));
      {CustomVectorWiden, 6'b000???}:  return at(Sew32, shaped(if_known, Same, code, Absent));
      {CustomVectorZip, 6'b00000?}:    return unmasked(permutation(plain(V), 1'b1));
      default:                         return '0;
    endcase
  endfunction

  function automatic forms_t form_of(vector_instruction_t in);
    if (in.opcode == OpVectorCustom) return in.funct3 == CustomVectorZip ? V : X;
    return in.funct3 == OpIvi ? I : in.funct3[2] ? X : V;
  endfunction

  function automatic shape_t shape_of(vector_instruction_t in);
    shape_t shape;
    if (in.opcode == OpVectorCustom) shape = custom_shape(in);
    else if (in.funct3 inside {OpMvv, OpMvx}) shape = multiply_shape(in);
    else if (in.funct3 inside {OpFvv, OpFvf}) shape = float_shape(in);
    else shape = integer_shape(in);
    if (form_of(in) != V) shape.vs1 = Absent;
    return shape;
  endfunction
endpackage
