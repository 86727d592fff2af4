//! A processor without AVX interprets scripts, so the interpreter and native code must agree.

use super::compile;
use mlua::Lua;
use mlua::chunk::ChunkMode;

/// Expressions of the numbers `a`, `b` and `c`, and of the vectors `u`, `v` and `w`.
const NUMBERS: &str = "a + b; a - b; a * b + c; a / b; a // b; a % b; a ^ b; -a; a ^ 2; a ^ 3;
    a ^ 0.5; a * -1; a / 4; a + 0; a % 3; math.abs(a); math.acos(a); math.asin(a); math.atan(a);
    math.atan2(a, b); math.ceil(a); math.clamp(a, -2, 0); math.cos(a); math.cosh(a); math.deg(a);
    math.exp(a); math.floor(a); math.fmod(a, b); (math.frexp(a)); math.ldexp(a, b);
    math.lerp(a, b, c); math.log(a); math.log(a, 2); math.log(a, 10); math.log(a, 3);
    math.log(a, b); math.log10(a); math.map(a, b, c, 1, 7); math.max(a, b, c); math.min(a, b, c);
    (math.modf(a)); math.noise(a, b, c); math.pow(a, b); math.pow(a, 3); math.rad(a);
    math.round(a); math.sign(a); math.sin(a); math.sinh(a); math.sqrt(a); math.tan(a);
    math.tanh(a); bit32.bxor(a, b); bit32.lshift(a, b); u.x * v.y + c; vector.angle(u, v);
    vector.dot(u, v); vector.magnitude(u)";
/// `u // v` is left out: the interpreter divides in `f64`, and native code in `f32`.
const VECTORS: &str = "u + v; u - v; u * v + w; u / v; u * a; a * u; u / a; a / u; -u;
    vector.abs(u); vector.ceil(u); vector.clamp(u, -vector.one, vector.zero); vector.cross(u, v);
    vector.floor(u); vector.lerp(u, v, c); vector.max(u, v); vector.min(u, v); vector.normalize(u);
    vector.sign(u)";

/// Lists the values of an expression as text, which tells the zeros apart and the NaNs not.
const SCRIPT: &str = "
    local function value(a: number, b: number, c: number, u: Vec3, v: Vec3, w: Vec3)
        return EXPRESSION
    end
    local numbers = { 0, -0, 1, -1, 0.5, -2.5, 0.49999999999999994, 1e-310, 1e300, -math.huge, 0 / 0 }
    for at = 1, 9 do
        table.insert(numbers, (at * at - 20) / 7 / at)
    end
    local values = {}
    for _, a in numbers do for _, b in numbers do for _, c in numbers do
        local u, v, w = vec3(a, b, c), vec3(-b / 3, -1 - a, c - 2), vec3(c, a, b)
        table.insert(values, `{value(a, b, c, u, v, w)} of {a}, {b} and {c}`)
    end end end
    return values";

fn values(bytecode: &[u8], native: bool) -> Vec<String> {
    let lua = Lua::new();
    lua.load("vec3 = vector.create").exec().unwrap();
    // Built-in functions are inlined only where the globals are read-only.
    lua.sandbox(true).unwrap();
    lua.enable_jit(native);
    lua.load(bytecode).set_mode(ChunkMode::Binary).eval().unwrap()
}

#[test]
fn native_code_computes_what_the_interpreter_computes() {
    let mut differences = Vec::new();
    for expression in NUMBERS.split(';').chain(VECTORS.split(';')).map(str::trim) {
        let bytecode = compile(&SCRIPT.replace("EXPRESSION", expression)).unwrap();
        let mut pairs = values(&bytecode, true).into_iter().zip(values(&bytecode, false));
        if let Some((native, interpreted)) = pairs.find(|(one, other)| one != other) {
            differences.push(format!("{expression} is {native}, and interpreted {interpreted}"));
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}
