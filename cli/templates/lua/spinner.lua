-- A script to copy. Any nut takes one, by its property "script".

-- The table's fields are properties, with their defaults. A .nut file sets them, and a saved game
-- keeps them.
local Spinner = {
  speed = 1, -- radians a second
}

-- Runs in every frame, on any core. Through `cx` it changes its own nut, reads all others, and
-- queues changes to them. There are more hooks, such as `ready` and `collision_start`.
function Spinner:update(cx: Context)
  cx:rotate("global", vec3(0, 1, 0), self.speed * cx.dt)
end

return Spinner
