local goblin = new("Unit", "Goblin", 20)
goblin.name = goblin.name .. " chief"
print(goblin.name, goblin:takeDamage(5))

-- Mistakes are errors that Lua can catch, and they change nothing.
print((pcall(function() goblin.health = "lots" end)), goblin.health)
print(select(2, pcall(new, "Unit", "Nameless")))

subclass("Knight", "Unit")
define("Knight", "takeDamage:", function(self, amount)
  print(self.name .. "'s armour halves " .. amount)
  return super(amount // 2)
end)
define("Knight", "flee", function() error("never!", 0) end)

local knight = new("Knight", "Gawain", 100)
print(pcall(knight.flee, knight))
return knight
